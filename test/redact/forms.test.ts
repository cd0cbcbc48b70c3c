import { expect, test } from 'vitest';
import { redact } from '../../src/redact/redact.ts';

const SECRETS = [['Xk29', 'fjLq0zA'].join(''), ['Walnut', 'glacier42'].join('.')];

function expectMasked(form, secrets = SECRETS) {
  for (const secret of secrets)
    expect(redact(form.replace('§', secret)).replace(/(["'])(\[REDACTED\])\1/, '$2')).toBe(
      form.replace(/(["'])§\1|§/, '[REDACTED]'),
    );
}

test.each([
  '{"name":"DB_PASSWORD","value":"§"}',
  '{ "name": "DB_PASSWORD", "value": "§" }',
  '{"value":"§","name":"API_KEY"}',
  '[{"name":"PORT","value":"8080x1y2"},{"key":"API_TOKEN","type":"plain","value":"§"},{"value":"eu-west-1","name":"REGION"}]',
  '{\\"Name\\": \\"/prod/db/password\\", \\"Value\\": \\"§\\"}',
  "{ name: 'DB_PASSWORD', value: '§' }",
  "['name' => 'DB_PASSWORD', 'value' => '§']",
  '- name: DB_PASSWORD\n  value: §\n- name: HOST\n  value: db01.internal',
  '- value: §\n  name: DB_PASSWORD',
  'env {\n  name  = "API_KEY"\n  value = "§"\n}',
  'ParameterKey=DBPassword,ParameterValue=§ ParameterKey=Size,ParameterValue=db.t3.micro',
  '<add value="§" key="DbPassword"/>',
  '<property><name>db.password</name><value>§</value></property>',
  '<key>API_KEY</key>\n<string>§</string>',
  '<entry key="db.password">§</entry>',
  'tool vars add --value § --name DB_PASSWORD',
  'Set-Variable -Name ApiKey -Value §',
  '| DB_PASSWORD | § |',
  'DB_PASSWORD,§',
])('the value in the pair %j is masked, and nothing else', (form) => expectMasked(form));

test.each([
  'ENV API_KEY §',
  'setx API_KEY §',
  'setx /M API_KEY "§"',
  'set -x API_KEY §',
  'set -gx api_key §',
  'launchctl setenv API_KEY §',
  '[Environment]::SetEnvironmentVariable("API_KEY", "§", "User")',
  'npm config set //registry.example.com/:_authToken §',
  'yarn config set npmAuthToken §',
  'git config --global github.token §',
  'az keyvault secret set --vault-name v --name db --value §',
  'aws secretsmanager create-secret --name prod/db2 --secret-string §',
  'aws ssm put-parameter --name /prod/db --type SecureString --value §',
  'vercel env add API_TOKEN production <<< §',
  'echo § | vercel env add STRIPE production',
  'printf § | gcloud secrets versions add db --data-file=-',
  'netlify env:set API_KEY §',
  'gh secret set DEPLOY --repo a/b --body §',
  'fly secrets set REGION=eu-west-1 STRIPE=§',
  'kubectl create secret generic db --from-literal=dsn=§',
  'dotnet user-secrets set "Db:Main" "§"',
  'pulumi config set --secret db §',
  'vault kv put secret/db value=§',
])('the value that %j sets is masked', (form) => expectMasked(form));

test.each([
  'creds are admin:§',
  'the staging login is qa@example.com:§, thanks',
  'try root:§ there',
  'BASIC_AUTH=ci:§',
  'wget --auth ci:§ example.com',
])('the password in %j is masked', (form) => expectMasked(form));

test.each([
  'https://acct.blob.example.net/c?sv=2022&sig=§',
  'https://b.example.com/k?X-Amz-Expires=60&X-Amz-Signature=§&x=1',
  'https://app.example.net/api/run?code=§',
])('the signature in %j is masked', (form) => expectMasked(form, [`${SECRETS[0]}%3D`]));

test.each(['Cookie: §', 'Set-Cookie: §', 'document.cookie = "§"', 'headers.set("Cookie", "§")', 'curl --cookie=§'])(
  'the cookies in %j are masked',
  (form) => expectMasked(form, [`sessionid=${SECRETS[0]}; csrftoken=abc`]),
);

test.each([
  '{"name":"DB_PASSWORD","value":"$DB_PASSWORD"}',
  '{"name":"DB_PASSWORD","valueFrom":"arn:aws:ssm:eu-west-1:1:parameter/db"}',
  '{"name":"DB_PASSWORD","required":true}',
  '- name: DB_PASSWORD\n  valueFrom: {}\n- value: db01.internal\n  name: HOST',
  '<input name="password" value={password} />',
  'Please set API_KEY manually before the run.',
  'Run setx API_KEY followed by your key.',
  '| API_KEY | Required | The key |',
  'vercel env add API_TOKEN production',
  'gh secret set R2_BUCKET_2 --repo acme/shop2 < key.txt',
  'https://example.com/a?code=ENOTFOUND&key=user-settings',
  'the login fails in auth.ts:1204 and on localhost:30001',
  'chown root:www-data2 /srv, as user node:20-alpine',
])('%j holds no secret', (text) => expect(redact(text)).toBe(text));
