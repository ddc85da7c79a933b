"""The extension inside Python: host_test.py EXTENSION DATABASE"""
import concurrent.futures
import os
import pathlib
import sqlite3
import sys
import threading
import unittest

EXTENSION, DATABASE = sys.argv[1:]
PREDICT = """SELECT tree_predict('m', '{"outlook": "overcast", "humidity": 1, "windy": 1}')"""


def connect():
    db = sqlite3.connect(DATABASE, timeout=60, check_same_thread=False)
    db.enable_load_extension(True)
    db.load_extension(EXTENSION)
    return db


def one(db, sql):
    return db.execute(sql).fetchall()[0][0]


class Host(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        db = connect()
        db.executescript((pathlib.Path(__file__).parent / "tables.sql").read_text("utf-8"))
        one(db, "SELECT tree_train('m', 'weather', 'play')")
        db.close()

    def test_threads(self):
        def work(i):
            db = connect()
            one(db, f"SELECT tree_train('m{i}', 'SELECT r AS x, i % 2 AS y FROM n', 'y')")
            answers = {one(db, PREDICT) for _ in range(50)}
            db.close()
            return answers

        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(work, range(24))), [{"yes"}] * 24)

    @unittest.skipUnless(sys.platform == "linux", "the peak is read in Linux's way")
    def test_reopening_keeps_memory_flat(self):
        import resource

        def reopen():
            for _ in range(1000):
                db = connect()
                self.assertEqual(one(db, PREDICT), "yes")
                self.assertEqual(one(db, "SELECT count(*) FROM tree_score('m', 'weather')"), 14)
                db.close()
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

        before = reopen()
        self.assertLess(max(reopen(), reopen()) - before, 8 * 1024)

    def test_interruption(self):
        db = connect()
        threading.Timer(0.7, db.interrupt).start()
        with self.assertRaisesRegex(sqlite3.OperationalError, "interrupted"):
            one(db, """SELECT tree_train('m', 'SELECT a.i + 1000 * b.i AS x, a.i % 2 AS y FROM n AS a, n AS b WHERE b.i < 200',
                       'y', '{"algorithm": "id3"}')""")
        self.assertEqual(one(db, PREDICT), "yes")

    @unittest.skipUnless(hasattr(os, "fork"), "Windows cannot fork")
    def test_fork(self):
        db = connect()
        if (child := os.fork()) == 0:
            refused = 0
            for attempt in (lambda: one(db, PREDICT), lambda: one(db, "SELECT entropy(1)"),
                            lambda: one(db, "SELECT * FROM tree_nodes('m')"), connect):
                try:
                    attempt()
                except sqlite3.Error as error:
                    refused += "forked after loading" in str(error)
            db.close()
            os._exit(refused)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 4)
        self.assertEqual(one(db, PREDICT), "yes")


unittest.main(argv=sys.argv[:1])
