import { visibleBlock } from '@perfbot/report/wording';
import type { ComponentChildren, VNode } from 'preact';

/** What may be too wide for its place. The keyboard can scroll it. */
export function Scroller(props: { label: string; class?: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari lets the keyboard scroll only what has the focus.
    <section class={`scroller ${props.class ?? ''}`} aria-label={props.label} tabIndex={0}>
      {props.children}
    </section>
  );
}

export function CodeBlock({ label, text }: { label: string; text: string }): VNode {
  return (
    <Scroller label={label} class="code">
      <pre>{visibleBlock(text)}</pre>
    </Scroller>
  );
}
