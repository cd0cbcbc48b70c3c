import { describe, expect, test, vi } from 'vitest';
import { claudeSetup } from '../../src/hosts/claude-code/setup.ts';
import { codexSetup } from '../../src/hosts/codex/setup.ts';
import { configFilesOf } from '../../src/hosts/editors.ts';
import { launchersFor } from '../../src/install/launchers.ts';
import { OUR_HOOK } from '../../src/install/precedence.ts';
import { renameOver } from '../../src/system/files.ts';
import { parseProcStat, parsePs } from '../../src/system/processes.ts';
import { relativePath } from '../../src/work/files.ts';
import { Sandbox } from '../support/sandbox.ts';

describe('Windows', () => {
  const home = 'C:\\Users\\Zoë O';
  const app = `${home}\\.claude\\session-continuity\\app`;
  const place = { platform: 'win32', home, app, env: {}, node: 'C:\\Program Files\\100%\\node.exe' };

  test('hooks need no POSIX shell, and are known as ours', () => {
    const { file, hooks } = claudeSetup(place);
    expect(file).toBe(`${home}\\.claude\\settings.json`);
    expect(hooks.Stop).toMatchObject({
      command: place.node,
      args: [`${app}\\dist\\launch.cjs`, `${app}\\dist\\stop.cjs`, 'async-alone'],
      async: true,
    });
    expect(hooks.UserPromptSubmit).toBeUndefined();
    expect(JSON.stringify(hooks)).toMatch(OUR_HOOK);
    expect(codexSetup(place).hooks.Stop.command).toMatch(OUR_HOOK);
  });

  test.runIf(process.env.PWSH)("PowerShell reads a hook's line as the launcher and its arguments", () => {
    const script = `$call = [Management.Automation.Language.Parser]::ParseInput($env:LINE, [ref]$null, [ref]$null).EndBlock.Statements[0].PipelineElements[0]
      $call.CommandElements.Value -join '|'`;
    const { stdout } = new Sandbox({ git: false }).run(process.env.PWSH, ['-NoProfile', '-Command', script], {
      env: {
        LINE: codexSetup(place).hooks.Stop.command,
        DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
        POWERSHELL_TELEMETRY_OPTOUT: '1',
        POWERSHELL_UPDATECHECK: 'Off',
      },
    });
    expect(stdout.trim()).toBe(`${app}\\hook.cmd|stop.cjs|codex`);
  });

  test('the command is a batch file', () => {
    const batch = launchersFor(place)['bin/sc.cmd'];
    expect(batch).toContain('set "node=C:\\Program Files\\100%%\\node.exe"\r\n');
    expect(batch).toContain('"%node%" "%~dp0..\\dist\\sc.cjs" %*\r\n');
  });

  test("editors' files lie under APPDATA", () => {
    const roaming = { ...place, env: { APPDATA: 'D:\\Roaming' } };
    expect(configFilesOf('vscode', roaming)).toEqual(['D:\\Roaming\\Code\\User\\mcp.json']);
    expect(configFilesOf('claude-desktop', roaming).at(-1)).toBe('D:\\Roaming\\Claude\\claude_desktop_config.json');
  });

  test('paths are made relative whatever their slashes and drive case', () => {
    expect(relativePath(['C:\\work\\shop'], 'c:\\work\\shop\\src\\a.ts')).toBe('src/a.ts');
    expect(relativePath(['C:\\work\\shop'], 'C:/work/shop2/a.ts')).toBe('C:/work/shop2/a.ts');
  });

  test('a rename that meets an open file is tried again, there and nowhere else', () => {
    const busyOnce = () =>
      vi.fn().mockImplementationOnce(() => {
        throw Object.assign(new Error('busy'), { code: 'EPERM' });
      });
    const rename = busyOnce();
    renameOver('a', 'b', 'win32', rename);
    expect(rename).toHaveBeenCalledTimes(2);
    expect(() => renameOver('a', 'b', 'linux', busyOnce())).toThrow('busy');
  });
});

describe('macOS', () => {
  test("editors' files lie under Application Support", () => {
    expect(configFilesOf('claude-desktop', { platform: 'darwin', home: '/Users/z', env: {} })).toEqual([
      '/Users/z/Library/Application Support/Claude/claude_desktop_config.json',
    ]);
  });

  test('a process is known by its start time from ps', () => {
    expect(parsePs('  412 S+   Sat Dec  5 09:14:02 2026     Codex Helper    \n')).toEqual({
      parent: 412,
      started: 'Sat Dec  5 09:14:02 2026',
      name: 'Codex Helper',
    });
    expect(parsePs('  412 Z+   Sat Dec  5 09:14:02 2026     codex           \n')).toBe('gone');
    expect(parsePs('')).toBeUndefined();
  });

  test('a root that is spelled through /private is still the root', () => {
    expect(relativePath(['/private/tmp/shop', '/tmp/shop'], '/tmp/shop/a.ts')).toBe('a.ts');
  });
});

test('on Linux a name with brackets is read, and a zombie is gone', () => {
  const stat = (state) => `7 (a) b) ${state} 3 ${'0 '.repeat(17)}991 0`;
  expect(parseProcStat(stat('S'))).toEqual({ name: 'a) b', parent: 3, started: '991' });
  expect(parseProcStat(stat('Z'))).toBeUndefined();
});
