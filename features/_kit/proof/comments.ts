/** Whether an edit touches nothing but comments and docstrings, in any common language. */
import { differsOnlyInMetadata } from './metadata.ts'
import { isCode } from './weakening/roles.ts'
import { changesCode } from './weakening/source.ts'

const MAX_CHARS = 400_000

const STRING = String.raw`"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
const BLOCK = String.raw`/\*[^]*?\*/`
const SLASHES = String.raw`(?<!\S)//.*|${BLOCK}`
const HASH = String.raw`(?<!\S)#.*`
const DASHES = String.raw`--\[\[[^]*?\]\]|\{-(?!#)[^]*?-\}|(?<!\S)--(?!>).*`
const MARKUP = '<!--[^]*?-->'

/** The comments of the languages that are not read as tokens. */
const COMMENTS: [file: RegExp, comment: string][] = [
  [/\.(?:exs?)$/, `${HASH}|@(?:module|type)?doc (?:~[sS])?(?:${STRING})`],
  [/\.(?:ps1|psm1)$/, `<#[^]*?#>|${HASH}`],
  [/\.(?:sh|bash|zsh|fish|pyi|pl|pm|r|jl|nim|cr|rake|gemspec|cmake|mk|bzl|nix|graphql|gql)$/i, HASH],
  [/\.(?:ya?ml|toml|conf|properties)$|(?:makefile|gemfile|justfile|cmakelists\.txt|requirements[\w-]*\.txt)$/i, HASH],
  [/\.(?:ini|cfg|clj[cs]?|edn|el|lisp|scm|rkt|asm)$/, String.raw`(?<!\S)(?:;|# ).*`],
  [
    /\.(?:dart|zig|sol|kts|gradle|proto|prisma|jsonc|json5|hh|hxx|cu|glsl|v|sv)$|[tj]sconfig.*\.json$|go\.mod$/,
    SLASHES,
  ],
  [/\.(?:sql|lua|hs|elm)$/, `${DASHES}|${BLOCK}`],
  [/\.(?:mli?|fs[xi]?)$/, String.raw`\(\*[^]*?\*\)|${SLASHES}`],
  [/\.(?:erl|hrl|tex)$/, String.raw`(?<!\S)%.*`],
  [/\.(?:html?|vue|svelte|astro)$/, `${MARKUP}|${SLASHES}`],
  [/\.(?:xml|xaml|csproj|plist)$/, MARKUP],
]

/** What is written as a comment, though a tool obeys or runs it. */
const DIRECTIVES = [
  /^#!.*|\/\/\/ *<reference.*|\/\/ ?\+build.*|frozen_string_literal.*/gm,
  /(?:@ts-|@jsx|@flow|@(?:jest|vitest)-|eslint-|biome-ignore|nolint|# ?(?:noqa|type:|pylint:|pragma:)).*/g,
  // Examples that run as tests: Python's and Elixir's with their results, Rust's, and Go's.
  /(?:>>>|iex>) .*(?:\n.*\w.*)*/g,
  /\/\/[/!] ?```[\s\S]*?```|\/\/ Output:(?:.*\n\s*\/\/)*.*/g,
]
const JSX_COMMENT = /^[ \t]*\{\/\*(?:(?!\*\/)[\s\S])*\*\/\}$/gm

const directivesIn = (text: string): string => DIRECTIVES.flatMap((pattern) => text.match(pattern) ?? []).join('\n')

function without(comment: string, text: string): string {
  const code = text.replace(new RegExp(`${comment}|(${STRING})`, 'g'), (_, string = '') => string)
  return code
    .split('\n')
    .flatMap((line) => line.trimEnd() || [])
    .join('\n')
}

/** False where the language is not known. A manifest's description, authors and the like count as comments. */
export function differsOnlyInComments(path: string, before: string, after: string): boolean {
  // With equal texts, what changed is the file's mode.
  if (before === after || before.length + after.length > MAX_CHARS) return false
  if (differsOnlyInMetadata(path, before, after)) return true
  if (directivesIn(before) !== directivesIn(after)) return false
  if (isCode(path)) {
    const [was, is] = [before.replace(JSX_COMMENT, ''), after.replace(JSX_COMMENT, '')]
    return was === is || !changesCode({ path, before: was, after: is })
  }
  const comment = COMMENTS.find(([file]) => file.test(path))?.[1]
  return comment !== undefined && without(comment, before) === without(comment, after)
}
