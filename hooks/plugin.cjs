// The plugin's hooks start here. Nothing is built when a plugin is installed, so this file is plain JavaScript.
// In hooks.json Stop alone is a shell line, valid in sh and PowerShell: without Node it must still exit 0, or the host
// would show an error at every turn.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const dist = join(__dirname, '..', 'dist');
const bundle = process.argv[2];
process.argv[2] = join(dist, bundle);

if (existsSync(process.argv[2])) require(join(dist, 'launch.cjs'));
else if (bundle === 'session-start.cjs' && !process.argv.includes('part-2')) {
  const systemMessage =
    'session-continuity: this copy of the plugin has no built files. Add its marketplace with #release after the URL.';
  console.log(JSON.stringify({ systemMessage }));
}
