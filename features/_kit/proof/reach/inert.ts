/** Files that are not code and that unit tests seldom load, with what would show that a test loads one after all. */

import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { stemOf } from './languages.ts'
import type { Walk } from './walk.ts'

interface Inert {
  file: RegExp
  /** Code that handles files of this kind without naming each. */
  sign?: RegExp
  /** A program may read it as data, so whatever the walk cannot follow may load it. */
  isData?: true
}

const STYLESHEET = /\.(?:css|scss|sass|less|styl)$/
const INERT: Inert[] = [
  { file: STYLESHEET, sign: /[*'"]\.(?:s?css|less)\b|\b(?:postcss|sass|stylelint|webpack|go:embed)\b/ },
  {
    file: /^\.(?:github|circleci|buildkite)\/|^(?:\.gitlab-ci|\.travis|azure-pipelines)\.yml$|^Jenkinsfile$/,
    sign: /\.github\b(?!\.)|\.circleci/,
  },
  {
    file: /(?:^|\/)(?:[\w.-]*(?:[dD]ocker|Container)file(?:\.\w+)?|\.dockerignore|(?:docker-)?compose[\w.-]*\.ya?ml)$/,
    sign: /\bdocker\b|testcontainers/i,
  },
  { file: /\.(?:tf|tfvars)$|^(?:Procfile|fly\.toml|netlify\.toml|vercel\.json)$/, sign: /terraform|terratest/i },
  { file: /\.html?$/, sign: /\.html?\b|template|static|render|embed|serve|views/i, isData: true },
  { file: /\.sql$/, sign: /sql|migrat|schema/i, isData: true },
  // Languages with no row of their own, which no runner with a row compiles.
  { file: /\.(?:exs?|dart|lua|hs|zig|pl|ps1|jl|R)$/, isData: true },
]

/** The kind of inert file that a path is, if it is one. What lies among tests or resources is read by them. */
export function inertOf(path: string): Inert | undefined {
  return fileKind(path) === 'test' || path.includes('/resources/')
    ? undefined
    : INERT.find(({ file }) => file.test(path))
}

/** Whether anything that a walk comes to may load an inert file. */
export async function mayLoad(walk: Walk, path: string, { sign, isData }: Inert): Promise<boolean> {
  const name = posix.basename(path)
  // One stylesheet names another without its underscore and extension.
  const part = stemOf(path).replace(/^_/, '')
  const isOpen = (): boolean =>
    walk.isCut || walk.drivesBrowsers || (!!isData && (walk.isEndToEnd || walk.runsOthers || walk.dynamic.size > 0))
  const isNamed = await walk.reads(
    ({ path: from, text }) => isOpen() || text.includes(STYLESHEET.test(from) ? part : name) || !!sign?.test(text),
  )
  return isNamed || isOpen()
}

/** Whether a file is of a kind that no local check can answer for, such as a stylesheet or CI configuration. */
export function isInert(path: string): boolean {
  const inert = inertOf(path)
  return inert !== undefined && !inert.isData
}
