/** What a reader may say that a file is written in. The first is what every file is tried as. */
export const ENCODINGS = [
  "utf-8",
  "gb18030",
  "big5",
  "utf-16le",
  "utf-16be",
  "windows-1252",
  "windows-1251",
  "shift_jis",
  "euc-kr",
];
