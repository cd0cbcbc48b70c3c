// The plugin's hooks start here. Nothing is built when a plugin is installed, so this file is plain JavaScript.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const [bundle] = process.argv.splice(2, 1);
process.argv[1] = join(__dirname, '..', 'dist', bundle);

if (existsSync(process.argv[1])) require(process.argv[1]);
else if (bundle === 'session-start.cjs') {
  const systemMessage =
    'session-continuity: this copy of the plugin has no built files. Add its marketplace with #release after the URL.';
  console.log(JSON.stringify({ systemMessage }));
}
