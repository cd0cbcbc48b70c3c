/** A schema that is built when first used. Each one takes time to build, and `z.lazy` is itself one. */
export function lazySchema<T extends object>(build: () => T): T {
  let built: T | undefined;
  return new Proxy<T>(Object.create(null), {
    get(_, key) {
      built ??= build();
      return Reflect.get(built, key);
    },
  });
}
