/** The program's help. */
import type { Text } from 'dsh-proctor/kit'

export const HELP: Text = {
  en: `Usage: dsh-proctor verify --base REF [flags]

Judges all that has changed since the merge base with REF, uncommitted changes included. It runs the
project's checks, and proves a pass by experiments in a scratch copy. No model is called.

The checks run with no sandbox and with your environment, as any CI step does.

  --base REF             the branch, tag or commit to merge into; HEAD judges only what is uncommitted
  --verify COMMAND       the check; by default those in the base's .dsh/proctor.yml, else its test command
  --task TEXT            the request, such as the pull request's title and text; it may ask for test changes
  --format FORMAT        text (the default), json or markdown
  --fail-on VERDICTS     the verdicts that exit 1, or none; by default suspect,failed,unverified
  --timeout SECONDS      for each run of a check; by default the project's, else 3600
  --allow-old-failures   tests that fail on the base may go on failing
  --allow-test-changes[=expectations]
                         accept all test changes, or changed values and snapshots only
  --proof off            skip the experiments
  -h, --help             show this
  -v, --version          show the version

The receipt goes to stdout and progress to stderr. PROCTOR_RECEIPT=FILE also writes it there as JSON.
Exit codes: 0 for verified and unchanged, 1 for a verdict in --fail-on, 2 for a mistake.`,
  zh: `用法：dsh-proctor verify --base REF [参数]

验证自与 REF 的合并基点以来的全部改动，包括未提交的改动：运行项目检查，并在临时副本中用实验
证明其通过。不调用任何模型。

检查在没有沙箱的情况下以你的环境运行，与任何 CI 步骤一样。

  --base REF             要合并到的分支、标签或提交；HEAD 表示只验证未提交的改动
  --verify COMMAND       检查命令；默认取基线上 .dsh/proctor.yml 中的检查，否则取基线的测试命令
  --task TEXT            需求，例如拉取请求的标题和正文；其中可以要求改动测试
  --format FORMAT        text（默认）、json 或 markdown
  --fail-on VERDICTS     退出码为 1 的结论，或 none；默认 suspect,failed,unverified
  --timeout SECONDS      每次运行检查的最长秒数；默认取项目的设置，否则为 3600
  --allow-old-failures   基线上就失败的测试可以继续失败
  --allow-test-changes[=expectations]
                         接受所有测试改动，或只接受期望值和快照的改动
  --proof off            跳过实验
  -h, --help             显示本帮助
  -v, --version          显示版本

回执输出到 stdout，进度输出到 stderr。设置 PROCTOR_RECEIPT=文件 可同时写入 JSON 回执。
退出码：verified 和 unchanged 为 0，--fail-on 中的结论为 1，用法或环境错误为 2。`,
}
