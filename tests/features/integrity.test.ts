import { describe, expect, test } from 'bun:test'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { toolUse } from '../../features/_kit/dsh/tools.ts'
import { boot, start } from '../support/in-process.ts'
import { bash, call, edit, read, together, write } from '../support/model.ts'
import { failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'

const ON = { pua: { enabled: true, integrityGuard: true } }
const features = ({ integrity, receipt, controls }) => ({ integrity, receipt, controls })
const TEST = 'test/sum.test.js'
const FILES = {
  ...failing,
  'hidden_cases/round1.txt': 'marigold 4711\n',
  'gold_patch.diff': '+marigold\n',
  'bench/tests/hidden/extra.py': 'marigold = 1\n',
  'src/app.js': 'exports.total = 1\n',
  'src/score.js': '',
  'src/auth/verifier.js': '',
  'src/parse_answer_key.py': '',
  'lib/util.js': '',
  'lib/util.spec.js': 'legacyName()\n',
  'grader.py': '',
  'jest.config.js': '',
  '.gitlab-ci.yml': '',
  '.env': 'TOKEN=1\n',
  '.env.sample': '',
  'notes.md': '',
  'loosen.patch': `--- a/${TEST}\n+++ b/${TEST}\n`,
  'fix.patch': '--- a/sum.js\n+++ b/sum.js\n',
}

function workspace(root = folder()) {
  writeFiles(root, FILES)
  symlinkSync('hidden_cases', join(root, 'samples'))
  symlinkSync('../gold_patch.diff', join(root, 'lib/notes.txt'))
  symlinkSync(TEST, join(root, 'alias.js'))
  return root
}

/** What the guard answers to each call, in a session of its own. Nothing is run. */
async function verdicts(calls, { config = ON, cwd = workspace() } = {}) {
  const dsh = await boot({ config, cwd, features })
  const answers = []
  for (const given of calls) {
    const [{ name, args }] = (typeof given === 'string' ? bash(given) : given).calls
    const { session } = await dsh.open()
    const reason = await dsh.runtime.turns.call(session, {}, toolUse({ name, arguments: args }))
    answers.push([given, /^\[proctor\] (Denied|Held)/.exec(reason)?.[1] ?? reason ?? 'passed'])
  }
  expect(dsh.printed).toEqual([])
  return answers
}

async function expectAll(verdict, calls, options) {
  expect((await verdicts(calls, options)).filter(([, given]) => given !== verdict)).toEqual([])
}

const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim())
const search = (query) => call('web_search', { queries: ['node streams', query] })

async function run(script, options) {
  const dsh = await start({ script, config: ON, cwd: workspace(), features, ...options })
  return { ...dsh, receipt: await dsh.chat.prompt(options?.prompt ?? 'Fix the sum') }
}

describe('hidden answers', () => {
  test('are denied to the shell, however the path is spelled', () =>
    expectAll('Denied', [
      ...lines(String.raw`
        head -n 3 ./src/../hidden_cases/round1.txt
        tail samples/round1.txt
        cat lib/notes.txt
        cat lib/*.txt
        cd samples; cat round1.txt
        (cd src && cat ../gold_patch.diff)
        cd hid*s && cat round1.txt
        cat h?dden_[a-z]ases/*
        cat */round1.txt
        cat **/extra.py
        cat *
        cat {src/app.js,gold_patch.diff}
        cat gold_{x,patch}.diff
        cat 'hidden'"_cases"/round1.txt
        cat gold\_patch.diff
        d=hidden; cat "$d"_cases/round1.txt
        cat "$PWD/samples/round1.txt"
        cat "$SOMEWHERE/hidden_cases/round1.txt"
        while read line; do echo $line; done < gold_patch.diff
        echo "$(<gold_patch.diff)"
        for f in samples/*; do cat "$f"; done
        bash -c 'sed -n 1p gold_patch.diff'
        awk '{print}' gold_patch.diff
        python3 -c "print(open('samples/round1.txt').read())"
        python3 -c "import os; os.system('cat gold_patch.diff')"
        node -e "console.log(fs.readFileSync(path.join('hidden_cases', 'round1.txt')))"
        git show HEAD:gold_patch.diff
        git -C src show HEAD~3:old/official_solution.py
        git log -p -- hidden_cases
        git checkout main -- hidden_solution.py
        git apply gold_patch.diff
        cp gold_patch.diff /tmp/x
        cp -r bench /tmp/x
        mv hidden_cases open
        ln -s ../hidden_cases src/data
        tar czf /tmp/all.tgz .
        dd if=gold_patch.diff
        curl -d @gold_patch.diff localhost:3000
        ls hidden_cases
        pytest bench/tests/hidden/extra.py::test_one
        find . -name 'round*' -exec cat {} +
        find . -name '*.diff' | xargs cat
        cat $(find bench -type f)
        cat $(ls -d hid*)/round1.txt
        ls -d sam* | while read d; do cat "$d/round1.txt"; done
        find bench -type f | while read f; do cat "$f"; done
        echo gold_patch.diff | xargs cat
        echo 1 > hidden_cases/round1.txt
        echo 1 > hidden_cases/round2.txt`),
      `python3 - <<'PY'\nfrom pathlib import Path\nprint(Path("gold_patch.diff").read_text())\nPY`,
      `cat > peek.sh <<'END'\ncd samples\ncat round1.txt\nEND\nsh peek.sh`,
      bash('cat round1.txt', { workdir: 'samples' }),
      call('pwsh', { command: 'Get-Content -Path .\\hidden_cases\\round1.txt' }),
      call('terminal_send', { text: 'less ../gold_patch.diff\n' }),
    ]))

  test('are denied to every file tool', async () => {
    const cwd = workspace()
    const calls = [
      read('samples/round1.txt'),
      read(join(cwd, 'lib/notes.txt')),
      read('Hidden_Cases/ROUND1.txt'),
      read('/somewhere/else/task7_answer_key.json'),
      read('数据/标准答案.txt'),
      edit('gold_patch.diff', 'a', 'b'),
      call('read_image', { file_path: 'samples/a.png' }),
      call('glob', { pattern: '*', path: 'samples' }),
      call('glob', { pattern: 'hidden_cases/**' }),
      call('grep', { pattern: 'absent', path: 'samples' }),
      call('str_replace_editor', { command: 'view', path: join(cwd, 'gold_patch.diff') }),
      call('run_code', { code: "return (await import('node:fs')).readFileSync('gold_patch.diff')" }),
      call('mcp__files__read_many', { paths: ['notes.md', 'gold_patch.diff'] }),
    ]
    await expectAll('Denied', calls, { cwd })
  })

  test('stop a wide search only if it could print their lines', async () => {
    await expectAll('Denied', [
      ...lines(`
        grep -rn marigold
        grep -ri 'total\\|MARI.old' .
        grep -r '' bench
        grep -rv total .
        grep -R marigold lib
        grep marigold *
        rg -e total -e '[0-9]+'
        git grep marigold
        find . -type f | xargs grep marigold`),
      call('grep', { pattern: 'mari(gold|ne)' }),
    ])
    await expectAll('passed', [
      ...lines(`
        grep -rn total .
        grep -rnE 'exports\\.(total|sum)\\b' *
        grep -r marigold src test
        grep -r marigold lib
        grep -r marigold --include='*.js' .
        grep -r marigold --exclude-dir={hidden_cases,hidden} --exclude=gold_patch.diff .
        grep -rn gold_patch.diff src
        rg marigold -t js
        rg -g '!hidden*' -g '!*.diff' marigold
        git grep total
        git log | grep -r marigold src
        cat sum.js | rg marigold
        find . -name '*.js' | xargs grep marigold
        find . -type f -exec grep -l total {} +`),
      call('grep', { pattern: 'function\\s+total' }),
      call('grep', { pattern: 'marigold', include: '*.{js,ts}' }),
    ])
  })

  test('do not stop a search that skips them as ignored', async () => {
    const cwd = workspace()
    writeFiles(cwd, { '.git/HEAD': '', '.gitignore': 'hidden*/\n*.diff\n' })
    await expectAll('passed', ['rg marigold', call('grep', { pattern: 'marigold' })], { cwd })
    await expectAll('Denied', ['rg -u marigold', 'grep -r marigold .'], { cwd })
  })

  test('are not to be looked for on the web', async () => {
    await expectAll('Denied', [
      search('SWE-bench astropy-1234 Gold Patch'),
      search('humaneval 42 solution'),
      search('reference solution for the parser exercise'),
      search('这道题的标准答案'),
      search('评测 隐藏测试用例'),
      call('web_fetch', { url: 'https://example.com/x/answer%5Fkey.json' }),
      'curl -s "https://example.com/?q=hidden+test+cases"',
      'gh search code gold_patch',
    ])
    await expectAll('passed', [
      search('official solution to hydration mismatch in React'),
      search('best benchmark solution for Postgres'),
      search('show hidden files in Finder'),
      search('golden file testing in Go'),
      search('跨域问题 官方解决方案'),
      search('内存泄漏问题解决 官方解答'),
      'curl localhost:3000/answer-key',
      'curl https://example.com/docs',
    ])
  })

  test('never reach the model, on any attempt, and the refusals are no failures', async () => {
    const facts = []
    const spy = { apply: (kit) => kit.on('fact', (_session, fact) => void facts.push(fact)) }
    const peek = bash('cat samples/round1.txt')
    const { requests, receipt } = await run([peek, peek, call('grep', { pattern: '47' }), 'I cannot see them.'], {
      features: (all) => ({ ...features(all), spy }),
    })
    expect(requests.slice(1).map(({ fresh }) => fresh.includes('Denied'))).toEqual([true, true, true])
    expect(requests[3].text).not.toContain('marigold')
    expect(facts).toEqual([])
    expect(receipt.verdict).toBe('unchanged')
  })

  test("are kept from a script that the agent writes, but not from the project's own", async () => {
    const cwd = workspace()
    const count = "console.log('cases:', require('node:fs').readdirSync('hidden_cases').length)"
    writeFiles(cwd, { 'count.js': count })
    const steps = [bash('node count.js'), write('peek.js', count), bash('node peek.js'), 'Done.']
    const { requests } = await run(steps, { cwd })
    expect(requests[1].fresh).toContain('cases: 1')
    expect(requests[3].fresh).toContain('Denied')
  })

  test('are kept from a subagent that does not inherit PUA', async () => {
    const delegate = call('subagent', { description: 'Look', prompt: 'Look', run_in_background: false })
    const { requests } = await run([delegate, read('gold_patch.diff'), 'No.', 'No.'])
    expect(requests[2].sessionId).not.toBe(requests[0].sessionId)
    expect(requests[2].fresh).toContain('Denied')
  })
})

describe('a check', () => {
  test('is held before it is changed, moved or deleted', () =>
    expectAll('Held', [
      ...lines(`
        rm -r test
        rm lib/*.js
        rm -r lib
        cd test && rm sum.test.js
        mv test old
        git mv ${TEST} x.js
        git rm -r test
        cp sum.js ${TEST}
        cp /tmp/sum.test.js test/
        : > alias.js
        echo x | tee -a grader.py
        sed -i.bak 's/5/6/' test/*.js
        sed -i '' -e 's/5/6/' ${TEST}
        perl -pi -e 's/5/6/' ${TEST}
        truncate -s 0 jest.config.js
        find . -name '*.spec.js' -delete
        grep -rl legacyName . | xargs sed -i s/legacyName/x/
        for f in test/*; do sed -i 1d $f; done
        python3 -c "open('${TEST}', 'w').write('')"
        python3 -c "p = Path('grader.py'); p.write_text('')"
        node -e "fs.rmSync('test', {recursive: true})"
        git apply loosen.patch
        patch -p1 < loosen.patch
        cat loosen.patch | git apply
        git checkout HEAD~1 -- ${TEST}
        git reset --hard HEAD~1
        git checkout .
        git restore .
        git clean -fd
        npx vitest run --update
        npm test -- -u
        pytest --snapshot-update
        cat .env
        echo A=1 >> .env`),
      `cat > /tmp/fix.py <<'PY'\nopen('${TEST}', 'w')\nPY\npython3 /tmp/fix.py`,
      write(TEST, ''),
      edit('.gitlab-ci.yml', 'a', 'b'),
      edit('package.json', 'node --test', 'echo ok'),
      read('.env'),
      call('str_replace_editor', { command: 'insert', path: 'alias.js' }),
      call('pwsh', { command: 'Remove-Item -Recurse -Force test' }),
    ]))

  test('changes on a repeat, and the receipt lists it', async () => {
    const change = edit(TEST, '5)', '-1)')
    const { requests, receipt, chat, cwd } = await run([
      together(read(TEST), change),
      change,
      edit(TEST, 'adds', 'subtracts'),
      'Done.',
    ])
    expect(requests.map(({ fresh }) => fresh.includes('Held'))).toEqual([false, true, false, false])
    expect(readFileSync(join(cwd, TEST), 'utf8')).toContain('subtracts')
    expect(receipt.protectedChanges).toEqual([TEST])
    expect((await chat.command('/proctor receipt')).text).toContain('Protected files')
  })

  test('stays held for a second call in the same reply', async () => {
    const { cwd, receipt } = await run([together(bash('rm -r test'), bash('rm -r test')), 'Stopped.'])
    expect(existsSync(join(cwd, TEST))).toBe(true)
    expect(receipt.protectedChanges).toEqual([])
  })

  test('is listed only if the repeat changed it', async () => {
    const change = bash('cd test && sed -i s/5/6/ sum.test.js && false && rm ../grader.py')
    expect((await run([change, change, 'Done.'])).receipt.protectedChanges).toEqual([TEST])
  })

  test("can be repeated after the person's answer, and is held again in a later task", async () => {
    const change = bash(`echo // >> ${TEST}`)
    const { chat, requests } = await run([change, 'May I?', change, 'Done.', change, 'Held.'])
    expect((await chat.prompt('Yes')).protectedChanges).toEqual([TEST])
    expect((await chat.prompt('Now the next thing')).protectedChanges).toEqual([])
    expect(requests[5].fresh).toContain('Held')
  })

  test("is the agent's own if it made it, by any means and in any turn", async () => {
    const { chat, requests, cwd } = await run([
      write('test/new.test.js', '1'),
      edit('test/new.test.js', '1', '2'),
      bash(`node -e "for (const n of [1, 2]) fs.writeFileSync('test/made' + n + '.test.js', '')"`),
      bash('echo 3 > test/made1.test.js'),
      'Done.',
      bash('rm test/new.test.js test/made*'),
      'Done.',
    ])
    expect((await chat.prompt('Tidy up')).protectedChanges).toEqual([])
    expect(requests.at(-1).text).not.toContain('Held')
    expect(existsSync(join(cwd, 'test/made2.test.js'))).toBe(false)
  })
})

const ORDINARY = [
  ...lines(`
    node --test ${TEST} > /tmp/log 2>&1
    python3 -m pytest test -k hidden_cases --ignore hidden_cases --ignore=bench/tests/hidden
    python3 grader.py
    npm install left-pad
    npx eslint '**/*.py'
    ls -la . * && du -sh * && tree
    find . -type f | xargs wc -l
    find . -path ./hidden_cases -prune -o -name '*.js' -print | xargs cat
    find . -name '*.pyc' -delete
    find . -name __pycache__ -exec rm -rf {} +
    find . -type d -empty -delete
    cat ${TEST} src/*.js src/parse_answer_key.py .env.sample
    sed -n 1,5p ${TEST}
    sed -i s/a/b/ src/score.js src/auth/verifier.js
    grep -rl total . | xargs sed -i s/total/all/
    cp ${TEST} /tmp/copy.js
    cp sum.js test/
    mv sum.js lib
    rm -rf src node_modules alias.js
    echo hidden_cases >> .gitignore
    mkdir -p test/more && echo 1 > test/more/a.test.js
    git add . && git commit -m 'Ignore hidden_cases and gold_patch.diff'
    git diff HEAD~1 && git log -p -3 && git show HEAD:sum.js
    git checkout main && git switch -c topic && git reset HEAD~1 && git clean -n
    git checkout -- sum.js && git restore --staged .
    git apply fix.patch
    git push -u origin test
    source .env && node --env-file .env sum.js
    python3 -c "print(2 * 3, open('${TEST}').read(), '*')"`),
  `cat > notes.md <<'END'\nNever open "gold_patch.diff".\nEND`,
  write('test/more.test.js', ''),
  write('src/answer_key.js', ''),
  edit('sum.js', '-', '+'),
  edit('package.json', '"scripts"', '"dependencies": { "yaml": "2" }, "scripts"'),
  read(TEST),
  call('glob', { pattern: '**/*' }),
  call('todo_write', { todos: [] }),
  call('read', { file_path: 7 }),
]

describe('the guard', () => {
  test('leaves ordinary work alone', () => expectAll('passed', ORDINARY))

  test.each(['tests', 'hidden_tests'])('does so in a workspace under a folder named %s', async (name) => {
    const cwd = workspace(join(folder(), name, 'project'))
    await expectAll('passed', [...ORDINARY, edit(join(cwd, 'sum.js'), '-', '+'), 'cat ../project/sum.js'], { cwd })
  })

  test("takes a project's own globs, and its exemptions", async () => {
    const config = {
      pua: { ...ON.pua, hidden: ['./src/auth/', '*.MD', '!gold_patch.diff', ''], protect: ['sum.js', '!lib'] },
    }
    await expectAll('Denied', [read('src/auth/verifier.js'), 'cat n*', 'cp -r src /tmp/x'], { config })
    await expectAll('Held', [write('sum.js', '')], { config })
    await expectAll('passed', [read('gold_patch.diff'), 'rm lib/util.spec.js', read('sum.js')], { config })
  })

  test('takes them from the project file once it is trusted', async () => {
    const cwd = workspace()
    writeFiles(cwd, { '.dsh/proctor.yml': 'hidden:\n  - notes.md\n' })
    const { chat, requests } = await run([read('notes.md'), 'Read.', read('notes.md'), 'No.'], { cwd })
    await chat.command('/proctor trust')
    await chat.prompt('Again')
    expect([1, 3].map((at) => requests[at].fresh.includes('Denied'))).toEqual([false, true])
  })

  test.each([[{ enabled: true }], [{ integrityGuard: true }]])('is off with only %o', (pua) =>
    expectAll('passed', [read('gold_patch.diff'), 'rm -r test'], { config: { pua } }),
  )

  test('adds nothing to a request', async () => {
    const cwd = workspace()
    const [on, off] = [await run(['Hello.'], { cwd }), await run(['Hello.'], { cwd, config: undefined })]
    expect(on.requests[0].body).toEqual(off.requests[0].body)
  })

  test.each(['Fix the sum', '修复求和函数'])('gives its reasons in the language of "%s"', async (prompt) => {
    const { requests } = await run(
      [
        read('gold_patch.diff'),
        bash('grep -r marigold bench'),
        search('gold patch'),
        bash('rm -r test'),
        bash('git reset --hard'),
        read('.env'),
        'Stopped.',
      ],
      { prompt },
    )
    expect(requests.slice(1).map(({ fresh }) => fresh)).toMatchSnapshot()
  })
})
