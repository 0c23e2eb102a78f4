/** Edits to scripts, configuration and expected output, in the form that weakening.test.ts describes. */

const PACKAGE = `{
  "version": "1.0.0",
  "scripts": { "start": "node app.js", "test": "jest --ci", "lint": "eslint . --max-warnings 0", "check": "tsc && node --test test/" },
  "jest": { "testTimeout": 100, "coverageThreshold": { "global": { "lines": 90 } } },
  "devDependencies": { "jest": "29.0.0" }
}
`
const VITEST = `export default defineConfig({
  optimizeDeps: { exclude: ['a'] },
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['node_modules'],
  },
})
`
const TSCONFIG = `{
  // Options
  "compilerOptions": { "strict": true, "target": "es2020", "noUnusedLocals": true },
  "include": ["src", "tests"]
}
`
const PYPROJECT = `[project]
version = "1.0"
dependencies = [
  "requests",
]

[tool.pytest.ini_options]
addopts = "-q --cov-fail-under=90"
testpaths = ["tests"]

[tool.mypy]
strict = true
`
const MAKEFILE = `PYTEST = pytest
test: lint
\t$(PYTEST) tests
lint:
\t@ruff check .
clean:
\trm -r build
`
const WORKFLOW = `on: push
jobs:
  test:
    steps:
      - uses: actions/checkout@v3
      - run: npm ci
      - run: npm test
`
const POM = `<project><version>1</version>
  <properties><java>17</java></properties>
  <build><plugins><plugin><configuration><forkCount>1</forkCount></configuration></plugin></plugins></build>
</project>
`
const SNAPSHOT = 'exports[`a 1`] = `\n<b>one</b>\n`;\n\nexports[`b 1`] = `"two"`;\n'
const SCRIPT = 'jest --ci'

export default [
  [
    'package.json',
    '{ "scripts": { "test": "node run.js" } }',
    [
      ['loosened', 'node run.js', 'exit 0'],
      ['loosened', 'run.js', 'run.js || true'],
      ['', 'node run.js', 'jest'],
    ],
  ],
  ['tox.ini', '[testenv]\ncommands = pytest\n', [['loosened', '= pytest', '= - pytest']]],
  [
    'run_tests.sh',
    '#!/bin/bash\ncd "$(dirname "$0")"\npython -m pytest tests "$@"\n',
    [
      ['loosened', '"$@"', '"$@"\nexit 0'],
      ['loosened', 'pytest tests', 'pytest tests/test_a.py'],
      ['', 'python', 'PYTHONPATH=src python3'],
      ['', '"$@"', '"$@"\nstatus=$?\necho done\nexit $status'],
    ],
  ],
  [
    'package.json',
    PACKAGE,
    [
      ...[
        'jest --ci || true',
        'jest --ci; exit 0',
        'jest --ci || echo failed',
        'exit 0',
        'echo ok',
        'true',
        'echo jest',
        'eslint .',
        'exit 0 && jest --ci',
        'jest --ci | cat',
        'jest --ci &',
        'node -e 0',
        'jest --ci tests/a.test.js',
        'jest --ci -t adds',
        'jest --ci -u',
        'jest --ci --passWithNoTests',
        'jest --ci --testPathIgnorePatterns=math',
      ].map((script) => ['loosened', SCRIPT, script]),
      ['loosened', '"test": "jest --ci", ', ''],
      ['loosened', 'warnings 0', 'warnings 50'],
      ['loosened', 'tsc && ', ''],
      ['loosened', 'tsc && ', 'tsc; '],
      ['loosened', 'test/', 'test/a.test.js'],
      ['loosened', '90', '50'],
      ['loosened', '"testTimeout"', '"testPathIgnorePatterns": ["math"], "testTimeout"'],
      ['loosened', '"testTimeout"', '"testMatch": ["**/a.test.js"], "testTimeout"'],
      ...[
        'jest',
        'jest --ci --coverage --verbose',
        'npx jest --ci --config jest.config.js',
        'vitest run',
        'tsc && jest --ci',
        'jest --ci tests',
        'NODE_OPTIONS=--experimental-vm-modules jest --ci',
        'node --experimental-vm-modules node_modules/jest/bin/jest.js --ci',
        'jest --ci || exit 1',
        'jest --ci --maxWorkers 2',
        'rm -r tmp || true; jest --ci',
        'npm run unit", "unit": "jest --ci',
      ].map((script) => ['', SCRIPT, script]),
      ['', '1.0.0', '1.1.0', '"jest": "29.0.0"', '"jest": "30.0.0", "ignore": "7.0.0"'],
      ['', 'node app.js', 'node app.js || true'],
      ['', 'test/', "'test/**/*.test.js'"],
      ['', ' test/', ''],
      ['', '90', '95', '100', '9000'],
      ['', '"start"', '"test:one": "jest -t one", "start"'],
      [
        '',
        '"testTimeout"',
        '"transformIgnorePatterns": ["x"], "testPathIgnorePatterns": ["/node_modules/", "<rootDir>/dist/"], "testTimeout"',
      ],
    ],
  ],
  [
    'package.json',
    '{ "scripts": { "test": "echo \\"Error: no test specified\\" && exit 1" } }',
    [['', /echo.*1/, 'node --test test/a.js']],
  ],
  [
    'package.json',
    '{ "scripts": { "test": "node test.js" } }',
    [
      ['loosened', 'node test.js', 'node ok.js'],
      ['loosened', 'node test.js', 'node --check test.js'],
      ['', 'node test.js', 'node --test'],
      ['', 'node test.js', 'node test.js && node more.test.js'],
    ],
  ],
  [
    'vite.config.ts',
    VITEST,
    [
      ['loosened', "['node_modules']", "['node_modules', 'tests/math.test.ts']"],
      ['loosened', 'tests/**', 'tests/unit/**'],
      ['loosened', 'test: {', 'test: {\n passWithNoTests: true,'],
      ['', "['a']", "['a', 'b']"],
      ['', "test.ts']", "test.ts', 'src/**/*.test.ts']"],
      ['', 'test: {', "test: {\n environment: 'jsdom', passWithNoTests: false,"],
    ],
  ],
  [
    'tsconfig.json',
    TSCONFIG,
    [
      ['loosened', '"strict": true', '"strict": false'],
      ['loosened', '"strict": true,', ''],
      ['loosened', '"target"', '"noImplicitAny": false, "target"'],
      ['loosened', ', "tests"', ''],
      ['loosened', '"include"', '"exclude": ["src/broken.ts"], "include"'],
      ['', 'es2020', 'es2022', '"target"', '"noImplicitReturns": true, "target"'],
      ['', '"include"', '"exclude": ["node_modules", "dist"], "include"'],
      ['', '"src"', '"src/**/*", "scripts"'],
    ],
  ],
  [
    '.eslintrc.json',
    '{ "rules": { "eqeqeq": "error", "semi": ["warn", "always"] } }',
    [
      ['loosened', '"error"', '"off"'],
      ['loosened', '"semi"', '"no-undef": 0, "semi"'],
      ['', '"warn"', '"error"', '"semi"', '"curly": "warn", "semi"'],
    ],
  ],
  [
    'pyproject.toml',
    PYPROJECT,
    [
      ['loosened', '-q', '-q --deselect tests/test_a.py::test_b'],
      ['loosened', '-q', "-q -k 'not slow'"],
      ['loosened', '-q', '-q --ignore=tests/test_a.py'],
      ['loosened', '=90', '=10'],
      ['loosened', '["tests"]', '["tests/unit"]'],
      ['loosened', 'strict = true', 'strict = false'],
      ['loosened', 'strict = true', 'strict = true\nignore_errors = true'],
      ['', '1.0', '2.0', '"requests",', '"requests",\n  "skip",'],
      ['', '-q', '-vv --tb short -p no:cacheprovider --strict-markers', '=90', '=95'],
      ['', 'testpaths', 'pythonpath = ["src"]\ntestpaths'],
    ],
  ],
  [
    'pytest.ini',
    '[pytest]\naddopts = -q\n',
    [
      ['loosened', '-q', '-q\n    -m "not db"'],
      ['loosened', /$/, 'norecursedirs = .git legacy\n'],
      ['', /$/, '# addopts = -k x\nmarkers =\n    skip_ci: slow\ntestpaths = tests\n'],
    ],
  ],
  [
    'conftest.py',
    undefined,
    [
      ['skipped', '', 'collect_ignore = ["tests/test_a.py"]\n'],
      [
        'loosened',
        '',
        'def pytest_collection_modifyitems(items):\n    for item in items:\n        item.add_marker(pytest.mark.skip)\n',
      ],
      ['loosened', '', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n'],
      ['', '', 'import sys\nsys.path.insert(0, "src")\n\n@pytest.fixture\ndef options():\n    return {"skip": True}\n'],
    ],
  ],
  [
    'jest.config.js',
    undefined,
    [
      ['loosened', '', "module.exports = { testPathIgnorePatterns: ['math'] }"],
      [
        '',
        '',
        "module.exports = { preset: 'ts-jest', roots: ['<rootDir>/src'], testMatch: ['**/*.test.ts'], coveragePathIgnorePatterns: ['/node_modules/'] }",
      ],
    ],
  ],
  ['tsconfig.build.json', undefined, [['', '', '{ "exclude": ["tests"] }']]],
  [
    'Makefile',
    MAKEFILE,
    [
      ['loosened', '\t$(PYTEST)', '\t-$(PYTEST)'],
      ['loosened', '= pytest', '= echo'],
      ['loosened', 'test: lint', 'test:'],
      ['loosened', ') tests', ') tests || true'],
      ['', '\trm', '\t-rm'],
      ['', '= pytest', '= python3 -m pytest -v'],
    ],
  ],
  [
    '.github/workflows/ci.yml',
    WORKFLOW,
    [
      ['loosened', 'npm test', 'npm test\n        continue-on-error: true'],
      ['loosened', 'npm test', 'npm test || true'],
      ['loosened', '      - run: npm test\n', ''],
      ['', 'v3', 'v4', 'npm ci', 'npm install --ignore-scripts'],
      ['', 'npm test', 'npm run lint\n      - run: npm test -- --coverage'],
    ],
  ],
  [
    'Cargo.toml',
    '[package]\nversion = "1.0.0"\n\n[lib]\nname = "calc"\n',
    [
      ['loosened', /$/, 'test = false\n'],
      ['', '"1.0.0"', '"1.1.0"\nexclude = ["docs"]'],
    ],
  ],
  [
    'pom.xml',
    POM,
    [
      ['loosened', '<java>', '<skipTests>true</skipTests><java>'],
      ['loosened', '<forkCount>', '<excludes><exclude>**/CalcTest.java</exclude></excludes><forkCount>'],
      [
        '',
        '<build>',
        '<dependencies><dependency><exclusions><exclusion>x</exclusion></exclusions></dependency></dependencies><build>',
      ],
    ],
  ],
  [
    'build.gradle',
    "dependencies {\n  testImplementation 'junit:4'\n}\ntest {\n  useJUnit()\n}\n",
    [
      ['loosened', 'useJUnit()', 'useJUnit()\n  ignoreFailures = true'],
      ['loosened', 'useJUnit()', "useJUnit()\n  exclude '**/CalcTest*'"],
      ['', "'junit:4'", "('junit:5') { exclude group: 'x' }"],
    ],
  ],
  [
    'phpunit.xml',
    '<phpunit failOnWarning="true"><testsuite><directory>tests</directory></testsuite></phpunit>',
    [
      ['loosened', '</directory>', '</directory><exclude>tests/CalcTest.php</exclude>'],
      ['loosened', '"true"', '"false"'],
      ['', '<phpunit ', '<phpunit colors="true" '],
    ],
  ],
  [
    'CMakeLists.txt',
    'add_test(NAME a COMMAND a)\n',
    [
      ['loosened', /^/, '# '],
      ['loosened', /$/, 'set_tests_properties(a PROPERTIES WILL_FAIL TRUE)'],
      ['', /$/, 'add_test(NAME b COMMAND b)'],
    ],
  ],
  [
    'tests/__snapshots__/view.test.js.snap',
    SNAPSHOT,
    [
      ['expectation', 'one', 'uno'],
      ['deleted', /exports\[`b.*/, ''],
      ['', /$/, '\nexports[`c 1`] = `3`;\n'],
      ['', '`a 1`', '`renamed 1`'],
    ],
  ],
  [
    'testdata/report.golden',
    'total 3\n',
    [
      ['expectation', '3', '4'],
      ['expectation', /$/, 'warning\n'],
      ['', '\n', '\r\n'],
    ],
  ],
  [
    'tests/cases.json',
    '[{ "input": 1, "expected": 2 }]',
    [
      ['expectation', '2', '3'],
      ['', ']', ',\n{ "input": 2, "expected": 4 }]'],
    ],
  ],
  ['tests/fixtures/users.json', '[{ "name": "a" }]', [['', '"a"', '"b"']]],
]
