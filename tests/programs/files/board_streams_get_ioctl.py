import io
import os

import deflate


class Device(io.IOBase):
    def write(self, data):
        return len(data)

    def ioctl(self, request, argument):
        print("ioctl", request)
        return 0


deflate.DeflateIO(Device(), deflate.RAW, 0, True).close()

names = {}
exec("from os import *", names)
print("open" in names, "listdir" in names, type(os.stat(".")[8]))
