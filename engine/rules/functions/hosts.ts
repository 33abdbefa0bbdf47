import { MAX_TEXT_LENGTH, requireMaxLength, UnknownValueError } from "../limits.ts";
import { createLazyGetter, loadPackage } from "../load-package.ts";

const MAX_URL_LENGTH = 8192;
const MAX_ADDRESS_LENGTH = 1000;
/** Reserved and private top-level domains, which the IANA list omits. */
const RESERVED_TLDS = ["example", "test", "invalid", "localhost", "local", "internal", "onion"];

const loadAddressParser = createLazyGetter(() => loadPackage<typeof import("email-addresses")>("email-addresses"));
const loadLinkifier = createLazyGetter(() => {
  const { LinkifyIt } = loadPackage<typeof import("linkify-it")>("linkify-it");
  const tlds = [...loadPackage<typeof import("tlds")>("tlds"), ...RESERVED_TLDS];
  return new LinkifyIt({ fuzzyLink: true, fuzzyIP: true, fuzzyEmail: true, urlAuth: true, tlds });
});

/** Converts a Unicode name to Punycode, so that a homograph differs visibly from the name that it imitates. */
function normalizeHost(host: string): string | undefined {
  return URL.parse(`http://${host}`)?.hostname.replace(/\.$/, "") || undefined;
}

function getUrlHost(url: string): string | undefined {
  // Clients disagree on a backslash in the authority, and a text with whitespace may hold several URLs.
  if (/\s|^[^/]*\/\/[^/?#]*\\/.test(url)) return undefined;
  return normalizeHost(URL.parse(url)?.hostname ?? "");
}

/** The domain of each address; undefined for one whose local part routes the message to another host. */
function listAddressDomains(text: string): (string | undefined)[] {
  requireMaxLength("getHost", text, MAX_ADDRESS_LENGTH);
  if (/[\r\n]/.test(text)) return [];
  const entries = loadAddressParser().parseAddressList({ input: text, rfc6532: true, strict: true }) ?? [];
  return entries
    .flatMap((entry) => (entry.type === "group" ? entry.addresses : [entry]))
    .map(({ local, domain }) => (/[@%!]/.test(local) || /[/?#%]/.test(domain) ? undefined : normalizeHost(domain)));
}

function listHosts(text: string): (string | undefined)[] {
  if (/^([a-z][a-z\d+.-]*:)?\/\//i.test(text)) return [getUrlHost(text.replace(/^\/\//, "http://"))];
  if (/^mailto:/i.test(text)) return /[?%]/.test(text) ? [] : listAddressDomains(text.slice("mailto:".length));
  if (!text.includes("@")) return /^[^/?#]*[.:]|^localhost\b/i.test(text) ? [getUrlHost(`http://${text}`)] : [];
  const domains = listAddressDomains(text);
  // `a.example/x@b.example` is both a URL and an address.
  const isAlsoUrl = /^[^\s@<"/?#]+\.[^\s@<"/?#.]+[/?#]/.test(text);
  return isAlsoUrl ? [getUrlHost(`http://${text}`), ...domains.filter((domain) => domain?.includes("."))] : domains;
}

export function getHost(text: string): string {
  requireMaxLength("getHost", text, MAX_URL_LENGTH);
  const [host, ...otherHosts] = new Set(listHosts(text.trim()));
  if (otherHosts.length > 0) throw new UnknownValueError("the text given to getHost names several hosts");
  if (host === undefined) throw new UnknownValueError("the text given to getHost is not one URL or email address");
  return host;
}

export function extractUrls(text: string): string[] {
  requireMaxLength("extractUrls", text, MAX_TEXT_LENGTH);
  return (loadLinkifier().match(text) ?? []).filter(({ schema }) => schema !== "mailto:").map(({ raw }) => raw);
}
