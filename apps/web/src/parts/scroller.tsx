import { visibleBlock } from '@perfbot/report/wording';
import type { ComponentChildren, VNode } from 'preact';

interface Props {
  label: string;
  class?: string;
  onScroll?(scroller: Element): void;
  children: ComponentChildren;
}

/** What may be too wide for its place. The keyboard can scroll it. */
export function Scroller(props: Props): VNode {
  return (
    <section
      class={`scroller ${props.class ?? ''}`}
      aria-label={props.label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari lets the keyboard scroll only what has the focus.
      tabIndex={0}
      onScroll={({ currentTarget }) => props.onScroll?.(currentTarget)}
    >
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
