import type { ChangePoint } from '@perfbot/contracts/api';
import type uPlot from 'uplot';

/** Puts a link above each change's line. The list below the plot has the same ones for the keyboard. */
export function placeMarkers(plot: uPlot, changes: ChangePoint[], urlOf: (change: ChangePoint) => string | null): void {
  const markers = changes.map((change) => {
    const marker = Object.assign(document.createElement('a'), {
      className: `marker ${change.kind === 'regression' ? 'bad' : 'good'}`,
      title: change.rangeStart === null ? change.title : 'Somewhere in a range of commits',
      tabIndex: -1,
    });
    const url = urlOf(change);
    if (url) marker.href = url;
    marker.style.left = `${plot.valToPos(change.index, 'x')}px`;
    return marker;
  });
  for (const old of plot.over.querySelectorAll('.marker')) old.remove();
  plot.over.append(...markers);
}
