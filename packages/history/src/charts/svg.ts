import { shorten, visibleLine } from '@perfbot/report/text';

const WIDTH = 720;
const HEIGHT = 280;
export const PLOT = { left: 96, right: WIDTH - 20, top: 44, bottom: HEIGHT - 36 };
export const COLOURS = { text: '#1f2328', faint: '#59636e', grid: '#d1d9e0', old: '#0969da', new: '#bc4c00' };

type Attributes = Record<string, string | number>;

function escapeXml(text: string): string {
  return visibleLine(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function element(name: string, attributes: Attributes, text?: string): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === 'number' ? Number(value.toFixed(1)) : escapeXml(value)}"`,
  );
  return `<${name}${written.join('')}${text === undefined ? '/>' : `>${escapeXml(text)}</${name}>`}`;
}

export function label(x: number, y: number, text: string, anchor = 'middle', fill = COLOURS.faint): string {
  return element('text', { x, y, fill, 'text-anchor': anchor }, text);
}

/** It brings its own background, because an image can't know the theme of the page around it. */
export function svgDocument(title: string, description: string, parts: string[]): string {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}"` +
      ' role="img" font-family="system-ui, sans-serif" font-size="12">',
    element('title', {}, title),
    element('desc', {}, description),
    element('rect', {
      x: 0.5,
      y: 0.5,
      width: WIDTH - 1,
      height: HEIGHT - 1,
      rx: 6,
      fill: '#fff',
      stroke: COLOURS.grid,
    }),
    element('text', { x: 14, y: 22, fill: COLOURS.text, 'font-size': 13, 'font-weight': 600 }, shorten(title, 80)),
    ...parts,
    '</svg>\n',
  ].join('\n');
}
