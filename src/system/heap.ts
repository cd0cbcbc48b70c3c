/** Stops V8's young generation from growing, which a long read of short-lived rows would take to 48 MB. */
export function keepHeapSmall(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--semi-space-growth-factor=1');
}
