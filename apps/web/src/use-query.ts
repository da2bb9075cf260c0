import { useState } from 'preact/hooks';

/** State that lives in the address, so that a view can be reloaded and passed on. Empty means absent. */
export function useQuery(name: string): [string, (value: string) => void] {
  const [value, setValue] = useState(new URLSearchParams(location.search).get(name) ?? '');
  const change = (next: string): void => {
    const url = new URL(location.href);
    if (next === '') url.searchParams.delete(name);
    else url.searchParams.set(name, next);
    history.replaceState(null, '', url);
    setValue(next);
  };
  return [value, change];
}
