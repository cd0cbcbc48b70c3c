// The SDK's Node build brings Ajv, of 125 KB, to check forms that our server never sends. This is its small validator.
export { default as process } from 'node:process';
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
