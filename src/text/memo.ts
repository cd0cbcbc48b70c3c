const LONGEST_KEY = 2000;

/** `compute`, remembering its latest results for short texts. Callers must not change them. */
export function memo<T>(most: number, compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_KEY) return compute(text);
    let result = known.get(text);
    if (result === undefined) {
      if (known.size === most) known.clear();
      result = compute(text);
      known.set(text, result);
    }
    return result;
  };
}
