/** Reads from a command where Python will look for modules. */
import type { PythonSetting } from './facts.ts'
import { resolvePath } from './paths.ts'
import type { Step } from './step.ts'

const IN_VIRTUALENV = /^(.+)[\\/](?:bin|Scripts)[\\/](?:activate|python|py\.?test)[\w.]*$/

/** What a step says of Python's path; undefined if it says nothing. */
export function pythonSettingOf({ setting, path, dir, wrappers }: Step, root?: string): PythonSetting | undefined {
  const at = setting.findLastIndex((word) => /^PYTHONPATH(?:=|$)/.test(word))
  const folders = setting[at]?.slice('PYTHONPATH='.length).split(/;|(?<!\b[A-Za-z]):|:(?![\\/])/)
  const home = [path, ...setting.toReversed()].map((word) => IN_VIRTUALENV.exec(word)?.[1]).find(Boolean)
  if (!folders && !home) return undefined
  const place = (folder: string): string => resolvePath(dir, folder, root)
  const isBare = ![...setting, ...wrappers].some((word) => /(?:^| )-m$/.test(word)) && /py\.?test(?:\.exe)?$/.test(path)
  return {
    ...(folders && { path: folders.filter(Boolean).map(place) }),
    ...(home && { home: place(home) }),
    ...(isBare && { isBare }),
  }
}
