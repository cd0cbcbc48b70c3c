import { vi } from 'vitest';

export const DAY = 86_400_000;

/** Runs `work` with this process's clock moved by `shift`, which hooks and commands in process then see. */
export async function withClock(shift: number, work) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + shift, shouldAdvanceTime: true, advanceTimeDelta: 1 });
  const [began, start] = [performance.now(), Date.now()];
  // A fake clock stands still during synchronous work.
  const moving = vi.spyOn(Date, 'now').mockImplementation(() => Math.round(start + performance.now() - began));
  try {
    return await work();
  } finally {
    moving.mockRestore();
    vi.useRealTimers();
  }
}
