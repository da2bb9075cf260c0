import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/parts.css';
import './styles/run.css';
import './styles/results.css';
import './styles/history.css';
import './styles/manual.css';
import { type FunctionComponent, h, render } from 'preact';
import { HistoryPage } from './history/history-page.js';
import { HomePage } from './home-page.js';
import { QueuePage } from './queue-page.js';
import { RepositoryPage } from './repository-page.js';
import { RunPage } from './run/run-page.js';

const PAGES = { home: HomePage, queue: QueuePage, run: RunPage, repository: RepositoryPage, history: HistoryPage };

// The server has chosen the page and checked its input.
const main = document.querySelector('main');
if (main) {
  const page = PAGES[main.dataset.page as keyof typeof PAGES] as FunctionComponent<never> as FunctionComponent;
  main.replaceChildren();
  render(h(page, JSON.parse(main.dataset.input ?? '{}')), main);
}
