// `node mcp.cjs [options]` is `session-continuity mcp [options]`.
process.argv.splice(2, 0, 'mcp');
require('./sc.cjs');
