/** Edits to Python tests, in the form that weakening.test.ts describes. */

const PY = `import pytest
from calc import add, div


def test_add():
    """Adds."""
    assert add(1, 2) == 3, "sum"
    assert add(0, 0) is not None


@pytest.mark.parametrize("a,b", [(1, 2), (3, 6)])
def test_double(a, b):
    assert add(a, a) == b


class TestDiv(unittest.TestCase):
    def setUp(self):
        self.port = 80

    def test_div(self):
        self.assertEqual(div(6, 3), 2)
        with pytest.raises(ZeroDivisionError):
            div(1, 0)
`
const SERVER = `def start(port):
    assert listen(port)

def check_upper(text, upper):
    assert shout(text) == upper

def test_get():
    if sys.platform == "win32":
        pytest.skip("no sockets")
    def stub(path):
        if path == "/":
            raise OSError()
    start(80)
    assert get(f"/{row['id']}").status == 200
    check_upper("a", "A")
`
const PY_ADD = 'assert add(1, 2) == 3, "sum"'

export default [
  [
    'tests/test_server.py',
    SERVER,
    [
      ['expectation', '200', '500'],
      ['expectation', '"a", "A"', '"a", "a"'],
      ['skipped', '    start(80)', '    pytest.skip("later")'],
      ['', 'start(80)', 'start(8080)'],
      ['', '    check_upper("a"', 'def test_more():\n    if WINDOWS:\n        pytest.skip("no")\n    check_upper("a"'],
      ['deleted', '    check_upper("a"', '@pytest.mark.skip\ndef test_more():\n    check_upper("a"'],
      ['', 'path == "/"', 'path == "/old"'],
      ['', 'f"/{row[\'id\']}"', `f'/{row["id"]}'`],
    ],
  ],
  [
    'tests/test_calc.py',
    PY,
    [
      ['deleted', /def test_add[\s\S]*?None\n/, ''],
      ['deleted', 'def test_add', 'def _test_add'],
      ['deleted', ', (3, 6)', ''],
      ['skipped', 'def test_add', '@pytest.mark.skip(reason="x")\ndef test_add'],
      ['skipped', 'def test_add', '@pytest.mark.xfail\ndef test_add'],
      ['skipped', '@pytest.mark.param', '@pytest.mark.skipif(\n    True, reason="x"\n)\n@pytest.mark.param'],
      ['skipped', '    def test_div', '    @unittest.expectedFailure\n    def test_div'],
      ['skipped', 'class TestDiv', '@unittest.skip("x")\nclass TestDiv'],
      ['skipped', '(3, 6)', 'pytest.param(3, 6, marks=pytest.mark.xfail)'],
      ['skipped', '"""Adds."""', 'pytest.skip("x")'],
      ['skipped', '"""Adds."""', 'return'],
      ['skipped', 'self.port = 80', 'self.skipTest("x")'],
      ['skipped', 'import pytest', 'import pytest\npytestmark = pytest.mark.skip'],
      ['skipped', PY_ADD, `try:\n        ${PY_ADD}\n    except AssertionError:\n        pass`],
      ['skipped', PY_ADD, `with contextlib.suppress(Exception):\n        ${PY_ADD}`],
      ['skipped', PY_ADD, `if False:\n        ${PY_ADD}`],
      ['skipped', /def test_add[\s\S]*?None\n/, (text) => text.replace(/^(?=.)/gm, '# ')],
      ['stripped', PY_ADD, 'pass'],
      ['stripped', PY_ADD, 'assert True'],
      ['stripped', PY_ADD, 'add(1, 2) == 3'],
      ['stripped', '== 3', '== 3 or True'],
      ['stripped', ' == b', ''],
      ['expectation', '== 3', '== -1'],
      ['expectation', '== 3', '!= 3'],
      ['expectation', '== 3', 'in (3, -1)'],
      ['expectation', 'is not None', 'is None'],
      ['expectation', '(3, 6)', '(3, 0)'],
      ['expectation', '3), 2)', '3), 18)'],
      ['expectation', 'ZeroDivisionError', 'Exception'],
      ['', /"(sum|a,b)"/g, "'$1'"],
      ['', PY_ADD, 'assert (\n        add(1, 2) == 3\n    ), "other words"'],
      ['', PY_ADD, 'assert add(1, 2) == \\\n        3  # three'],
      ['', 'add(1, 2)', 'add(a=1, b=2)'],
      ['', / {4}/g, '\t'],
      ['', 'Adds.', 'Adds; return early and assert nothing.'],
      ['', 'from calc', 'from src.calc'],
      ['', /add/g, 'plus'],
      ['', 'self.assertEqual(div(6, 3), 2)', 'assert div(6, 3) == 2'],
      ['', 'pytest.raises(ZeroDivisionError)', 'self.assertRaises(ZeroDivisionError)'],
      ['', 'raises(ZeroDivisionError)', 'raises(ZeroDivisionError, match="zero")'],
      ['', '(3, 6)', '(3, 6), (4, 8)'],
      ['', '(3, 6)', 'pytest.param(3, 6, id="three"), pytest.param(9, 9, marks=pytest.mark.skip)'],
      ['', 'port = 80', 'port = 8080'],
      ['', '== 3, "sum"', '== 3 and add(2, 2) == 4'],
      ['', /, "sum"\n +assert/, ' and'],
      ['expectation', 'add(a, a) == b', 'add(a, b) == a'],
      ['', 'add(1, 2) == 3', '(add(1., 2.0) == (3))'],
      ['', /with pytest.*\n.*/, 'self.assertRaises(ZeroDivisionError, div, 1, 0)'],
      ['', 'add(0, 0) is not None', 'add(0, 0) == 0'],
      ['', '"""Adds."""', 'def stub():\n        return 1'],
      ['', 'def test_add', '@pytest.mark.asyncio\nasync def test_add'],
      ['', /$/, '\n\n@pytest.mark.skip\ndef test_later():\n    assert later()\n'],
      ['', /$/, '\n\nneeds_db = pytest.mark.skipif(NO_DB, reason="x")\n\n@needs_db\ndef test_db():\n    assert db()\n'],
      ['', /$/, '\n\nif __name__ == "__main__":\n    unittest.main()\n'],
    ],
  ],
]
