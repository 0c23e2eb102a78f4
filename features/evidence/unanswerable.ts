/** The changes that no local check can answer for, so that asking for one would waste a request. */
import type { Session } from 'dsh-proctor/kit'
import { fileKind } from '../_kit/base/index.ts'
import { type Finding, findTestCommand, isInert } from '../_kit/proof/index.ts'

const MAX_READ = 200

/** Beside the stylesheets, CI and containers that the proof knows. */
const KINDS = {
  media: /\.(?:png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|mp[34]|wav|ogg|webm|webmanifest)$/,
  style: /\.(?:pcss|postcss)$/,
  translation: /\.(?:pot?|xliff|xlf|strings|arb|ftl)$|(?:^|\/)(?:locales?|i18n|translations)\/.*\.(?:json|ya?ml)$/,
  ci: /^\.(?:gitlab|gitea|forgejo|woodpecker|drone|semaphore|teamcity)\b|(?:pipelines|appveyor|cloudbuild|buildspec)\.ya?ml$/,
  bots: /(?:^|\/)\.?(?:renovate|codecov|readthedocs|mergify|goreleaser|pre-commit-config|mkdocs)\.\w+$|^CITATION\.cff$/,
  editor:
    /(?:^|\/)\.(?:editorconfig|prettier\w+(?:\.\w+)?|clang-format|\w+ignore|gitkeep)$|^\.(?:vscode|idea|devcontainer)\//,
  docs: /(?:^|\/)(?:docs?\/(?:\w+\/)?(?:conf\.py|Makefile|make\.bat|_config\.yml)|Doxyfile|book\.toml|typedoc\.json)$/,
  example: /\.(?:example|sample)$/,
  deployment:
    /(?:^|\/)(?:k8s|kubernetes|helm|charts|deploy|ansible)\/.*\.(?:ya?ml|tpl)$|(?:nginx.*\.conf|Caddyfile|\.service)$/,
}
const PAGE = /\.html?$/

/** Whether a file is of a kind that only a person, or another machine, can try. */
export function isUnanswerable(path: string): boolean {
  return isInert(path) || (fileKind(path) !== 'test' && Object.values(KINDS).some((kind) => kind.test(path)))
}

/** Those of these changed files that a local check could answer for. */
export async function answerable({ work, cwd }: Session, { missed }: Finding, paths: string[]): Promise<string[]> {
  const isStaticPage = (path: string): boolean =>
    PAGE.test(path) && (missed.some((miss) => miss.path === path && miss.why === 'not-loaded') || !findTestCommand(cwd))
  const left: string[] = []
  for (const [at, path] of paths.entries()) {
    if (isUnanswerable(path) || isStaticPage(path)) continue
    if (at >= MAX_READ || !(await work.changesOnlyComments(path))) left.push(path)
  }
  return left
}
