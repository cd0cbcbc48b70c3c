// The build embeds templates as text, which keeps each bundle self-contained.
declare module '*.md' {
  const text: string;
  export default text;
}
