/** The work on a branch: all that differs from its merge base with another, uncommitted changes included. */
import { resolve } from 'node:path'
import { didYouMean, nearest } from '../base/suggest.ts'
import { oneLine, Refusal, sentences, type Text } from '../base/text.ts'
import { PROJECT_FILE } from './facts.ts'
import type { Originals } from './project-files.ts'
import { realTarget } from './source/disk.ts'
import { Git, type RunProgram } from './source/git.ts'
import { Repository, repositoryTop } from './source/repository.ts'
import { MAX_TEXT_BYTES } from './source/texts.ts'
import { Work } from './work.ts'

const NO_REPOSITORY: Text = {
  en: '--base needs a Git repository, and this folder is in none. Run it inside your checkout.',
  zh: '--base 需要 Git 仓库，但当前目录不在任何仓库中。请在检出目录内运行。',
}
const NO_GIT: Text = {
  en: 'Git does not run in this repository. Install it, or run git status to see why: a checkout of another user needs safe.directory.',
  zh: '无法在此仓库中运行 Git。请安装 Git，或运行 git status 查看原因：其他用户的检出目录需要设置 safe.directory。',
}
const NO_COMMIT: Text = {
  en: 'This branch has no commit yet, so it has no base. Make one first.',
  zh: '当前分支还没有任何提交，因此没有基线。请先提交一次。',
}
const DEEPEN: Text = {
  en: 'This is a shallow clone. Fetch the history with git fetch --unshallow, or give actions/checkout fetch-depth: 0.',
  zh: '这是浅克隆（shallow clone）。请用 git fetch --unshallow 获取完整历史，或为 actions/checkout 设置 fetch-depth: 0。',
}
const FETCH: Text = {
  en: 'Check the name, or bring it with git fetch.',
  zh: '请检查名称，或先用 git fetch 获取它。',
}

/** How to run Git, and the files that are never source. */
export interface Access {
  run: RunProgram
  exclude: readonly string[]
}

/** A branch that is open for judging. */
export interface Branch {
  work: Work
  /** The merge base. */
  base: string
  /** The files as the base has them, but for project files, which are as the named ref has them now. */
  originals: Originals
}

/** The commit that `ref` names, and the latest that HEAD shares with it, or a refusal with the remedy. */
async function resolveRef(repository: Repository, git: Git, ref: string): Promise<{ tip: string; base: string }> {
  const [commit, refs] = await Promise.all([git.commit(ref), git.names()])
  const name = oneLine(ref, 100)
  if (refs.some(([other, id]) => other === ref && id !== commit)) {
    throw new Refusal({
      en: `More than one branch or tag is named ${name}. Give its full name, such as refs/heads/${name}.`,
      zh: `有多个分支或标签都叫 ${name}。请给出全名，例如 refs/heads/${name}。`,
    })
  }
  const base = commit && (await git.mergeBase(commit, 'HEAD'))
  if (base) return { tip: commit, base }
  if (!(await git.isUsable())) throw new Refusal(NO_GIT)
  if (!(await git.commit('HEAD'))) throw new Refusal(NO_COMMIT)
  const { isShallow } = repository
  if (commit) {
    const apart = { en: `HEAD has no history in common with ${name}.`, zh: `HEAD 与 ${name} 没有共同的历史。` }
    const other = { en: 'Name the branch that this one came from.', zh: '请指定当前分支的来源分支。' }
    throw new Refusal(sentences(apart, isShallow ? DEEPEN : other))
  }
  const names = refs.map(([other]) => other)
  const renamed = { main: 'master', master: 'main' }[ref.replace(/^origin\//, '')]
  const near = [ref, renamed].flatMap((one) => [`origin/${one}`, one]).find((one) => one && names.includes(one))
  const unknown = {
    en: `There is no branch, tag or commit named ${name}.`,
    zh: `没有名为 ${name} 的分支、标签或提交。`,
  }
  throw new Refusal(sentences(unknown, didYouMean(near ?? nearest(ref, names)), isShallow ? DEEPEN : FETCH))
}

/** A commit's project files by absolute path, so that a branch gets no easier checks by starting before they came. */
async function projectFilesOf(git: Git, top: string, commit: string): Promise<[string, string][]> {
  const files = (await git.files(commit)) ?? []
  const found = files.filter(
    ({ name, version }) => `/${name}`.endsWith(`/${PROJECT_FILE}`) && !version?.startsWith('l'),
  )
  const texts = await git.texts(
    found.map(({ id }) => id),
    MAX_TEXT_BYTES,
    MAX_TEXT_BYTES,
  )
  return found.flatMap(({ name, id }): [string, string][] =>
    texts.has(id) ? [[resolve(top, name), texts.get(id) ?? '']] : [],
  )
}

/** Opens the whole repository around `folder`, with the merge base for its base. */
export async function openBranch(folder: string, ref: string, { run, exclude }: Access): Promise<Branch> {
  const repository = Repository.around(realTarget(folder))
  if (!repository) throw new Refusal(NO_REPOSITORY)
  const git = new Git(repository, run)
  const { tip, base } = await resolveRef(repository, git, ref)
  const work = new Work(repository.top, { run, exclude })
  await work.startFrom(base)
  const later = tip === base ? [] : await projectFilesOf(git, repository.top, tip)
  return { work, base, originals: new Map([...(await work.originals()), ...later]) }
}

/** The digest that a receipt of the branch around `folder` would have now. */
export async function digestOf(folder: string, access: Access): Promise<string | undefined> {
  const work = new Work(repositoryTop(realTarget(folder)) ?? folder, access)
  await work.look()
  return (await work.identity())?.digest
}
