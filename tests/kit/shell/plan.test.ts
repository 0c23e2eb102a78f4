import { describe, expect, test } from 'bun:test'
import { onlyChecks, planShell } from '../../../features/_kit/shell/plan.ts'
import { includes } from '../../../features/_kit/shell/scope.ts'

const list = (text) => text.trim().split(/\s*\n\s*/)
const checkOf = (command, options) => planShell(command, { root: '/app', ...options }).checks[0]?.check

test.each([
  ['go test ./...', 'go test -count=0 ./...'],
  ['go test ./a', 'go test -c ./a'],
  ['cargo test', 'cargo test --no-run'],
])('%s includes %s, and not the other way round', (...commands) => {
  const [run, compile] = commands.map((command) => checkOf(command).scope)
  expect([includes(run, compile), includes(compile, run)]).toEqual([true, false])
})

describe('readsOnly', () => {
  test.each(
    list(`ls -la && cat a | head -5
      cd src && grep -rn x . 2>/dev/null | sort | uniq -c
      find . -name '*.ts' -exec grep -l x {} +
      find . -type f | xargs wc -l
      sed -n '10,20p;/^def /,/^$/p' a.py
      sed 's/a/b/g' a
      awk -F: '$1 > 3 {print $2}' a
      git --no-pager -C web log --oneline -5; git diff HEAD~1; git branch -a; git stash list
      git --no-optional-locks -c core.quotepath=false log -GOpen
      for f in *.md; do wc -l "$f"; done
      [[ -f a ]] && echo yes
      LC_ALL=C bash -c 'cat a'
      /bin/bash -eo pipefail -c 'ls | wc -l'
      node --version`),
  )('holds for %s', (command) => expect(planShell(command).readsOnly).toBe(true))

  test.each(
    list(`find . -delete
      find . -exec rm {} +
      sed -i s/a/b/ a
      sed -ni p a
      sed 's/a/b/w out' a
      sed -n -e p -e 'w out' a
      sed '1e rm a' a
      sort -o a a
      sort -ro a a
      uniq a b
      awk '{print > "b"}' a
      awk 'BEGIN{system("rm a")}'
      git checkout .
      git stash
      git branch topic
      git diff --output=a
      git -c core.pager=x log
      GIT_EXTERNAL_DIFF=x git diff
      PATH=. cat a
      ./cat a
      ./env cat a
      cat a | tee b
      cat a > b
      cat a >& b
      { ls; } >> b
      echo $(rm a)
      echo "\${x:-$(rm a)}"
      find . $flags
      bash -c "cat $x"
      ls | xargs rm
      bash build.sh -c ls
      pwsh -File build.ps1 -Command ls
      env -S 'rm a'
      rg --pre ./x a
      npx cat a
      python -c 'print(1)'
      mystery
      cat "a`),
  )('does not hold for %s', (command) => expect(planShell(command).readsOnly).toBe(false))

  test.each([
    ['Get-ChildItem -Recurse | Where-Object { $_.Length -gt 5 } | Select-Object -First 3', true],
    ['Get-Content a | Set-Content b', false],
    ['gci | ForEach-Object { $_.Delete() }', false],
    ['(Get-Item a).Delete()', false],
    ['gci | ForEach-Object Delete', false],
    ['[IO.File]::WriteAllText("a", "b")', false],
    ['Write-Output "$(Remove-Item a)"', false],
    ['& $tool a', false],
    ['gc a *> b', false],
  ])('of the PowerShell %j is %p', (command, expected) => {
    expect(planShell(command, { dialect: 'pwsh' }).readsOnly).toBe(expected)
  })
})

describe('checks', () => {
  const KINDS = {
    suite: `npm run test:unit
      pnpm --filter web test
      yarn vitest run
      bun test
      node --test
      node node_modules/jest/bin/jest.js
      .venv/bin/pytest
      uv run python -X dev -m pytest
      python manage.py test
      coverage run -m pytest
      python tests/runtests.py forms
      make check
      mise run test:ci
      ./scripts/test.sh
      bash run_tests.sh
      cd sub && go test ./...
      cargo +nightly test
      ./gradlew :app:test
      ./mvnw -q clean verify
      xcodebuild -scheme App test
      dotnet test
      go test -run 'TestA$' -count=10 ./...
      go test . -args -c
      cargo test list
      vitest run list
      pytest -n 4 -k list
      make -j4 -C src test
      mvn test -DskipTests=false
      gradle test -x lint
      vendor/bin/phpunit
      docker compose exec -T web pytest`,
    script: `python main.py
      node src/cli.js
      python -c "from app import total; print(total())"
      node -e "require('./sum')"
      go run .
      go test -run='^$' -bench=. ./...
      ./a.out
      bash repro.sh`,
    build: `npx tsc --noEmit
      npm run build
      bun run typecheck
      node --check a.js
      make -j4
      mvn package -DskipTests
      ./gradlew build -x test
      gradle check --exclude-task :app:test
      mvn test -Dmaven.test.skip.exec
      cargo test --no-run
      cargo nextest run --no-run
      deno test --no-run
      go test -c -o /dev/null .
      go test -run '^$' ./...
      go test -count=0 ./...
      gcc a.c`,
    lint: `npm run lint
      npm run format:check
      ruff check .
      cargo fmt --check`,
  }
  for (const [kind, commands] of Object.entries(KINDS)) {
    test.each(list(commands))(`%s is a ${kind}`, (command) => expect(checkOf(command)?.kind).toBe(kind))
  }

  test.each(
    list(`echo npm test
      grep pytest Makefile
      npm ci
      npm install jest
      yarn add vitest
      pip install pytest
      pytest --version
      pytest --collect-only
      npm run dev
      npm run test:watch
      npm run format
      make clean
      make -n test
      make -sn test
      make --just-print check
      just -n test
      go test -list=. ./...
      go test -n ./...
      cargo test -- --list
      cargo nextest list
      ctest -N
      ctest --show-only=json-v1
      npx jest --listTests
      npx vitest list
      pnpm vitest list
      python -m pytest --setup-plan
      tox --notest
      dotnet test -t
      swift test list
      ./gradlew test -m
      ./build/tests --gtest_list_tests
      vendor/bin/phpunit --list-suites
      git commit -m "npm test"
      perl -pi -e s/a/b/ a.pl
      python -c "print('all tests passed')"
      python -c "import app; print(app.__version__)"
      python -c "import re; print(re.search('x', open('a.py').read()))"
      node -e "require('fs').writeFileSync('a.js', '')"`),
  )('%s is none', (command) => expect(planShell(command).hasCheck).toBe(false))

  test.each([
    [
      'npm test',
      ['npm t', 'npm run test', 'CI=1 timeout 60 npm test --silent 2>&1 | tail', 'cd /app && yarn test || true'],
    ],
    [
      'pytest tests/a.py',
      ['python3 -m pytest ./tests/a.py -xvs --tb=short', 'uv run pytest -q -n 4 /app/tests/a.py > o.log'],
    ],
    ['cd web && npm test', ['npm --prefix web test', 'npm test --prefix=web', 'pnpm -C /app/web test']],
    ['go test ./...', ['go test -v -count=1 -timeout 5m ./...']],
  ])('%s has one key however it is typed', (command, others) => {
    for (const other of others) expect(checkOf(other).key).toBe(checkOf(command).key)
  })

  test('different checks have different keys', () => {
    const commands = [
      'npm test',
      'npm run test:ok',
      'npm test -- a',
      'npm test -w a',
      'cd a && npm test',
      'pytest -k a',
      'pytest -k b',
    ]
    const long = ['a', 'b'].map((end) => `pytest ${'tests/x '.repeat(2)}${'y'.repeat(300)}${end}`)
    expect(new Set([...commands, ...long].map((command) => checkOf(command).key)).size).toBe(9)
  })

  test('a package script is known by its text', () => {
    const scripts = {
      qa: 'npm run inner',
      inner: 'vitest run',
      test: 'tsc',
      loop: 'npm run loop',
      'test:x': 'tsc && mystery',
    }
    const kind = (name) => checkOf(`npm run ${name}`, { script: (_, key) => scripts[key] })?.kind
    expect(['qa', 'test', 'loop', 'test:x'].map(kind)).toEqual(['suite', 'build', undefined, 'suite'])
  })

  test("a scratch script is known by its text, from a heredoc or the caller's reader", () => {
    expect(checkOf('cat > test_it.py <<E\nprint("works")\nE\npython test_it.py')).toBeUndefined()
    expect(checkOf('python repro.py', { read: () => 'import numpy' }).subjects).toEqual(['numpy', 'repro.py'])
    expect(checkOf('python repro.py', { read: () => 'import os, app.sum' }).subjects).toBeUndefined()
  })

  test.each([
    ['git stash && npm test; git stash pop', 'original'],
    ['git stash; git stash pop; npm test', undefined],
    ['cd /other && npm test', 'elsewhere'],
    ['npm --prefix /other test', 'elsewhere'],
    ['make -C /tmp/build test', undefined],
    ['cd / && npm test', undefined],
    ['npm test && sed -i s/a/b/ a.js && npm run lint', 'earlier'],
  ])('%s runs on %p', (command, ranOn) => expect(checkOf(command).ranOn).toBe(ranOn))
})

test.each([
  ['npm test && sed -i s/a/b/ a.js', true],
  ['npm test; echo x > src/a.js', true],
  ['npm test && git checkout .', true],
  ['pytest && python apply_fix.py', true],
  ['sed -i s/a/b/ a.js && npm test', false],
  ['npm test 2>&1 | tee out.log; rm repro.py /tmp/x.js', false],
  ['npm test && git add -A && git commit -m x', false],
  ['sed -i s/a/b/ a.js', false],
])('writesAfterCheck of %s is %p', (command, expected) => expect(planShell(command).writesAfterCheck).toBe(expected))

test.each([
  ['cd web && npm test 2>&1 | tail -20', true],
  ['tsc && pytest -q', true],
  ["sed -i 's/a/b/' x.js && npm test", false],
  ['python migrate.py', false],
  ['eslint --fix .', false],
])('onlyChecks(%j) is %p', (command, expected) => {
  expect(onlyChecks(planShell(command))).toBe(expected)
})

test.each(['cd $(mktemp -d) && npm test', 'd=`mktemp -d`; cd "$d"; pytest'])(
  '%s checks some other project',
  (command) => {
    expect(planShell(command, { root: '/repo' }).checks.map(({ check }) => check.ranOn)).toEqual(['elsewhere'])
  },
)

describe('importOnly', () => {
  test.each([
    [`node -e "import('./a.js').then(() => console.log('ok'))"`, true],
    [`node -e "const a = require('./a'); console.log(Object.keys(a), 'f(x)')"`, true],
    [`node --input-type=module -e "import { f } from './a.js'; console.log(typeof f)"`, true],
    [`python -c "import a; print('ok')"`, true],
    [`python - <<E\n# see if it loads\nfrom a import (f, g)\nprint(f)\nE`, true],
    [`ruby -e "require './a'; puts 'ok'"`, true],
    [`cat > /tmp/t.py <<E\nimport a\nE\npython /tmp/t.py`, true],
    [`node -e "import('./a.js').then((a) => console.log(a.total([1])))"`, undefined],
    [`node -e "require('./a')(2)"`, undefined],
    [`node -e "new (require('./a').Cart)"`, undefined],
    [`python -c "import a; assert a.RATE == 2"`, undefined],
    [`python -c "import a; print(f'{a.total()}')"`, undefined],
    [`ruby -e "require './a'; puts A.total 1"`, undefined],
    ['node bin/cli.js', undefined],
  ])('of %s is %p', (command, expected) => {
    const read = (path) => (path === 'bin/cli.js' ? "import '../src/main.js'" : undefined)
    expect(planShell(command, { read }).checks[0].check.importOnly).toBe(expected)
  })
})

describe('env', () => {
  const env = (command) => planShell(command).checks[0].check.env

  test('is absent from a plain command, and the same through pipes and folders', () => {
    expect([env('npm test'), env('cd a && npm test | tail')]).toEqual([undefined, undefined])
    expect(env('cd . && FOO=1 npm test 2>&1 | tail')).toBe(env('FOO=1 npm test'))
  })

  test('tells apart every way of setting something', () => {
    const settings = ['FOO=1', 'FOO=2', 'env BAR=1', 'export FOO=3;', '. ./env.sh;', 'xvfb-run']
    const digests = [...settings.map((setting) => env(`${setting} npm test`)), env('A=1 bash -c "npm test"')]
    expect(new Set(digests.filter(Boolean)).size).toBe(7)
  })

  test('does not depend on a secret', () => {
    expect(env('DB_PASSWORD=hunter2 npm test')).toBe(env("DB_PASSWORD='a b' npm test"))
  })
})
