import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readEnvironment } from "../../config/environment.ts";
import { resolveTemporalExecutable } from "../../workers/temporal-executable.ts";
import { captureErrorMessage, createDirectoryWith } from "./support.ts";

const readEnvText = (content, env = {}) => readEnvironment(createDirectoryWith({ ".env": content }), env);

test.each(["STORE: postgres://s3cret?a=b", 'export STORE : "s3cret"', "set STORE=s3cret", '$env:STORE="s3cret"'])(
  "the line %s of .env is an error that names the line and omits the value",
  (line) => {
    const message = captureErrorMessage(() => readEnvText(`A="1\r\n2"\r\n${line}\r\n`));
    expect(message).toMatch(/\.env:3: expected STORE=VALUE$/);
    expect(message).not.toContain("s3cret");
  },
);

test.each([
  ["with a byte order mark", Buffer.from("\ufeffA=1\n", "utf16le")],
  ["big-endian without one", Buffer.from("A=1\n", "utf16le").swap16()],
])("a .env in UTF-16 %s is an error that names the encoding", (_name, bytes) => {
  expect(captureErrorMessage(() => readEnvText(bytes))).toMatch(/\.env .*UTF-16.*Save it as UTF-8/);
});

test("colons in comments and values of .env are accepted", () => {
  expect(readEnvText('# Note: x\nURL=http://a:1\nPEM="begin\nType: 4\nend"\n')).toEqual({
    URL: "http://a:1",
    PEM: "begin\nType: 4\nend",
  });
});

test.each([{}, { ".env": "PATH=/other\nmy_key=file" }])(
  "on Windows, Path is PATH, with the files %o",
  async (files) => {
    const platformSpy = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
    onTestFinished(() => platformSpy.mockRestore());
    const cwd = createDirectoryWith({ ...files, temporal: "" });
    const Path = [join(cwd, "missing"), cwd].join(delimiter);
    const env = readEnvironment(cwd, { Path, My_Key: "set" });
    expect(env).toMatchObject({ PATH: Path, My_Key: "set", ...(files[".env"] && { my_key: "set" }) });
    expect(await resolveTemporalExecutable(env, () => {})).toBe(join(cwd, "temporal"));
  },
);
