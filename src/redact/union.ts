import { MASK } from './redact.ts';

export type Span = [start: number, end: number];

/** Where each of the pieces that the filter kept may lie in the original: from its first possible place to its last. */
function placesOf(original: string, pieces: string[]): number[][] {
  let end = original.length;
  const lasts = pieces.toReversed().map((piece, i) => {
    end = i === pieces.length - 1 ? 0 : original.lastIndexOf(piece, end - piece.length);
    return end;
  });
  let from = 0;
  return pieces.map((piece, i) => {
    const last = lasts[pieces.length - 1 - i] ?? 0;
    const first = i === pieces.length - 1 ? last : original.indexOf(piece, from);
    const places: number[] = [];
    for (let at = first; piece && at >= 0 && at <= last; at = original.indexOf(piece, at + 1)) places.push(at);
    from = first + piece.length;
    return places;
  });
}

/**
 * Masks spans of the original in the built-in filter's output. Only parts of that output are ever given back, so no
 * span can reveal what the filter has masked.
 */
export function alsoMask(original: string, filtered: string, spans: Span[]): string {
  if (!spans.length) return filtered;
  const hidden = new Uint8Array(original.length);
  for (const [start, end] of spans) hidden.fill(1, start, end);
  const pieces = filtered.split(MASK);
  const masked = placesOf(original, pieces).map((places, i) =>
    // The original has no control characters, so this one can stand for a mask.
    (pieces[i] ?? '').replace(/[\s\S]/g, (unit, at: number) =>
      places.length > 50 || places.some((place) => hidden[place + at]) ? '\0' : unit,
    ),
  );
  return masked.join('\0').replace(/\0+/g, MASK).toWellFormed();
}
