/** A command's output and exit code, from the report that Gemini CLI and Qwen Code give their models. */
export function readShellReport(report: string, isSuccess: boolean): { exitCode?: number; output: string } {
  const code = [...report.matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1];
  const isCutShort =
    /^(?:Command (?:moved to|is running in) background|Background (?:shell|command) |Command was (?:automatically )?cancelled|Signal: (?!\(none\)))/m.test(
      report,
    );
  const output = report
    .replace(/^(?:Command: [\s\S]*?\nDirectory: .*\n)/, '')
    .replace(
      /^(?:<\/?untrusted_context>|Output: |Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)/gm,
      '',
    )
    .trim();
  return { exitCode: code ? Number(code) : isSuccess && !isCutShort ? 0 : undefined, output };
}
