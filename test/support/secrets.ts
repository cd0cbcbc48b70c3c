let seed = 7;

/** Characters that look generated. Secrets are built at run time, so that no scanner finds one in the repository. */
export function secretLike(length, alphabet = 'abcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWYZ0123456789') {
  return Array.from({ length }, () => {
    seed = (seed * 48271) % 2147483647;
    return alphabet[seed % alphabet.length];
  }).join('');
}

export const hexLike = (length) => secretLike(length, '0123456789abcdef');
