/** The table of commands that are checks. To add a runner, add a row here and its summary line to `formats.ts`. */

import type { CheckKind } from './facts.ts'

/** A program and the leading words that make it a check, by kind. Names after `=` are other names of the same check. */
const TABLE: Record<string, Partial<Record<CheckKind, string>>> = {
  javascript: {
    suite: `jest, vitest=vitest run, mocha=_mocha, ava, tap, tape, uvu, jasmine, karma start, playwright test,
      cypress run, bun test, deno test, ng test, react-scripts test, node --test=tsx --test`,
    build: `tsc, tsgo, vue-tsc, svelte-check, deno check, bun build, vite build, next build, nuxt build, astro build,
      astro check, ng build, webpack, rollup, esbuild, tsup, node --check=node -c`,
    lint: `eslint, oxlint, xo, standard, stylelint, biome check=biome ci, biome lint, deno lint, next lint, ng lint,
      prettier --check=prettier -c`,
  },
  python: {
    suite: `pytest=py.test, unittest=unittest discover, nose2, nosetests, tox, nox, doctest, behave, trial, hatch test,
      manage.py test=django test=django-admin test, setup.py test`,
    build: `mypy, pyright, basedpyright, ty check, py_compile, compileall, manage.py check, setup.py build,
      setup.py build_ext, uv build, poetry build`,
    lint: `ruff check, ruff --check, flake8, pylint, pyflakes, pycodestyle, black --check, isort --check=isort --check-only,
      pre-commit run`,
  },
  go: {
    suite: 'go test=gotestsum, ginkgo',
    script: 'go run',
    build: 'go build',
    lint: 'go vet, golangci-lint run, staticcheck',
  },
  rust: {
    suite: 'cargo test=cargo t=cargo nextest run',
    script: 'cargo run=cargo r',
    build: 'cargo build=cargo b, cargo check=cargo c, rustc',
    lint: 'cargo clippy, cargo --check',
  },
  jvm: { script: 'java', build: 'javac, kotlinc, scalac' },
  dotnet: { suite: 'dotnet test, invoke-pester', script: 'dotnet run', build: 'dotnet build, dotnet publish, msbuild' },
  swift: { suite: 'swift test', script: 'swift run', build: 'swift build, swiftc', lint: 'swiftlint' },
  ruby: { suite: 'rspec, rails test, cucumber', build: 'ruby -c, srb tc', lint: 'rubocop, standardrb' },
  php: { suite: 'phpunit, pest, paratest, artisan test, behat', build: 'php -l, phpstan, psalm', lint: 'phpcs' },
  c: {
    suite: 'ctest, meson test',
    build: 'gcc, g++, cc, c++, clang, clang++, cmake --build, meson compile',
    lint: 'clang-tidy, cppcheck',
  },
  others: {
    suite: 'bats, prove, mix test, dart test, flutter test, zig test, cabal test, stack test, bazel test',
    build: `mix compile, flutter build, zig build, cabal build, stack build, bazel build, docker build, terraform validate,
      bash -n=sh -n`,
    lint: 'shellcheck, actionlint, yamllint, hadolint, dart analyze, flutter analyze',
  },
}

export interface Runner {
  /** The row's first name. */
  tool: string
  kind: CheckKind
  /** Subcommands, which must come first, and flags, which may come anywhere. */
  words: string[]
}

let byProgram: Map<string, Runner[]> | undefined

/** The rows for a program, the most specific first. */
export function runnersOf(program: string): readonly Runner[] {
  byProgram ??= index()
  return byProgram.get(program) ?? []
}

function index(): Map<string, Runner[]> {
  const rows = new Map<string, Runner[]>()
  for (const [kind, list] of Object.values(TABLE).flatMap((kinds) => Object.entries(kinds))) {
    for (const row of list.split(',')) {
      const names = row.trim().split('=')
      for (const name of names) {
        const [program = '', ...words] = name.split(' ')
        const runner: Runner = { tool: names[0] ?? name, kind: kind as CheckKind, words }
        rows.set(
          program,
          [...(rows.get(program) ?? []), runner].sort((a, b) => b.words.length - a.words.length),
        )
      }
    }
  }
  return rows
}

/** The kind of check that a task, package script or wrapper script is, from its name: `test:unit`, `run_tests.sh`. */
export function kindOfName(name: string): CheckKind | undefined {
  const parts = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
  const has = (pattern: RegExp): boolean => parts.some((part) => pattern.test(part))
  if (
    has(/^(?:watch|dev|serve|clean|setup|install|deploy|publish|release|generate|gen|seed|update|create|docs?|list)$/)
  )
    return undefined
  if (has(/^(?:lint|eslint|clippy|vet|fmt|format|prettier|style|checkstyle|ktlint|detekt|spotless|rubocop)$/)) {
    return has(/^(?:fmt|format|prettier|spotless)$/) && !has(/^(?:check|lint)$/) ? undefined : 'lint'
  }
  if (has(/^(?:build|compile|assemble|typecheck|types?|tsc|mypy|classes)$/)) return 'build'
  if (has(/^(?:(?:run|unit)?tests?|specs?|e2e|unit|integration|smoke|coverage|cov|pytest|jest|vitest|ci)$/))
    return 'suite'
  return has(/^(?:checks?|verify|validate)$/) ? 'build' : undefined
}
