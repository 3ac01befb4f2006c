import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Always the latest value, for callbacks that outlive a render. */
export function useLatest<T>(value: T) {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

export function useWindowEvent<E extends Event>(name: string, listener: (event: E) => void) {
  const latest = useLatest(listener);
  useLayoutEffect(() => {
    const listen = (event: Event) => latest.current(event as E);
    addEventListener(name, listen);
    return () => removeEventListener(name, listen);
  }, [name, latest]);
}

/** A value, once it has stopped changing. */
export function useSettled<T>(value: T, milliseconds: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Wherefore`;
  }, [title]);
}

export type Loaded<T> = { data?: T; error?: Error; loading: boolean; retry: () => void };

/** Loads whenever `key` changes. The last result stays until the next has come, so that nothing flickers. */
export function useLoad<T>(key: string, load: (signal: AbortSignal) => Promise<T>): Loaded<T> {
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ of?: string; data?: T; error?: Error }>({});
  const [latest, of] = [useLatest(load), `${attempt} ${key}`];
  useLayoutEffect(() => {
    const control = new AbortController();
    latest.current(control.signal).then(
      (data) => control.signal.aborted || setState({ of, data }),
      (error) => control.signal.aborted || setState({ of, error }),
    );
    return () => control.abort();
  }, [of, latest]);
  const loading = state.of !== of;
  return { data: state.data, error: loading ? undefined : state.error, loading, retry: () => setAttempt(attempt + 1) };
}

/** Something that a person sets off, and whether it runs or failed. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const run = (action: () => Promise<unknown>) => {
    setState({ busy: true });
    action().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error }),
    );
  };
  return { ...state, run };
}
