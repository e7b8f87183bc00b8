"""scenes.py SCENE: Python whose stacks are known. Each scene takes about half a second of CPU time."""
import asyncio
import ctypes
import os
import sys
import threading
import time


def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        for _ in range(20000):
            pass


def heavy():
    spin(0.375)


def light():
    spin(0.125)


def split():
    heavy()
    light()


def threads():
    workers = [threading.Thread(target=work) for work in (heavy, light, lambda: time.sleep(0.6))]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def forked():
    if os.fork():
        os.wait()
        light()
    else:
        heavy()


def called_back(_):
    spin(0.25)
    return 0


def native():
    library = ctypes.CDLL("./burn.so")
    library.burn(250)
    sorted([1], key=called_back)


def left_leaf():
    for _ in range(500):
        pass


def right_leaf():
    for _ in range(500):
        pass


def left():
    left_leaf()


def right():
    right_leaf()


def flicker():
    end = time.thread_time() + 0.5
    while time.thread_time() < end:
        for _ in range(100):
            left()
            right()


def numbers():
    yield spin(0.25)


async def task():
    await asyncio.sleep(0)
    spin(0.25)


def resumed():
    list(numbers())
    asyncio.run(task())


def deep(depth=400):
    return deep(depth - 1) if depth else spin(0.5)


def forever():
    open("ready", "w").close()
    while True:
        split()


globals()[sys.argv[1]]()
