import type { ComponentChildren, VNode } from 'preact';
import type { ApiState } from '../use-api.js';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** Shows a reply, with what went wrong above it, or that it is on its way. */
export function Loaded<Reply>(props: { asked: ApiState<Reply>; children: (reply: Reply) => ComponentChildren }): VNode {
  const { reply, error } = props.asked;
  return (
    <>
      {error && (
        <p class="notice bad" role="alert">
          {error.message} {error.isTransient && 'Trying again.'}
        </p>
      )}
      {reply === null ? !error && <p class="loading">Loading</p> : props.children(reply)}
    </>
  );
}

/** A row of buttons of which one is pressed. */
export function Choice<Value extends string>(props: {
  label: string;
  options: [value: Value, text: string][];
  chosen: Value | null;
  onChoose(value: Value): void;
}): VNode {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {props.options.map(([value, text]) => (
        <button key={value} type="button" aria-pressed={value === props.chosen} onClick={() => props.onChoose(value)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
