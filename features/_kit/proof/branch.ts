/** The work on a branch: all that differs from its merge base with another, uncommitted changes included. */
import { didYouMean, nearest } from '../base/suggest.ts'
import { oneLine, Refusal, sentences, type Text } from '../base/text.ts'
import { realTarget } from './source/disk.ts'
import { Git, type RunProgram } from './source/git.ts'
import { Repository } from './source/repository.ts'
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

/** The latest commit that HEAD shares with `ref`, or a refusal with the remedy. */
async function mergeBase(repository: Repository, git: Git, ref: string): Promise<string> {
  const commit = await git.commit(ref)
  const base = commit && (await git.mergeBase(commit, 'HEAD'))
  if (base) return base
  if (!(await git.isUsable())) throw new Refusal(NO_GIT)
  if (!(await git.commit('HEAD'))) throw new Refusal(NO_COMMIT)
  const name = oneLine(ref, 100)
  const { isShallow } = repository
  if (commit) {
    const apart = { en: `HEAD has no history in common with ${name}.`, zh: `HEAD 与 ${name} 没有共同的历史。` }
    const other = { en: 'Name the branch that this one came from.', zh: '请指定当前分支的来源分支。' }
    throw new Refusal(sentences(apart, isShallow ? DEEPEN : other))
  }
  const names = await git.names()
  const renamed = { main: 'master', master: 'main' }[ref.replace(/^origin\//, '')]
  const near = [ref, renamed].flatMap((one) => [`origin/${one}`, one]).find((one) => one && names.includes(one))
  const unknown = {
    en: `There is no branch, tag or commit named ${name}.`,
    zh: `没有名为 ${name} 的分支、标签或提交。`,
  }
  throw new Refusal(sentences(unknown, didYouMean(near ?? nearest(ref, names)), isShallow ? DEEPEN : FETCH))
}

/** Opens the whole repository around `folder`, with the merge base for its base. The `exclude`d files are never source. */
export async function openBranch(
  folder: string,
  ref: string,
  { run, exclude }: { run: RunProgram; exclude: readonly string[] },
): Promise<{ work: Work; base: string }> {
  const repository = Repository.around(realTarget(folder))
  if (!repository) throw new Refusal(NO_REPOSITORY)
  const base = await mergeBase(repository, new Git(repository, run), ref)
  const work = new Work(repository.top, { run, exclude })
  await work.startFrom(base)
  return { work, base }
}
