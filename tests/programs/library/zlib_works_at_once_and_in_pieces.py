# needs deflate
import zlib

from checks import show, show_error

text = b"".join([b"line %d of the text\n" % (n * n % 977) for n in range(600)])
for wbits in (15, 9, -15, 31):
    for level in (0, 1, 9):
        packed = zlib.compress(text, level, wbits)
        print(len(packed) < len(text), zlib.decompress(packed, wbits) == text)
print(zlib.crc32(text), zlib.adler32(text), zlib.adler32(text[9:], zlib.adler32(text[:9])))

compressor, decompressor = zlib.compressobj(zdict=text[:99]), zlib.decompressobj(zdict=text[:99])
start = compressor.compress(text[:5000]) + compressor.flush(zlib.Z_SYNC_FLUSH)
print(decompressor.decompress(start) == text[:5000], decompressor.eof)
rest, pieces = compressor.compress(text[5000:]) + compressor.flush() + b"after", []
while not decompressor.eof:
    pieces.append(decompressor.decompress(rest, 3000))
    rest = decompressor.unconsumed_tail
print([len(each) for each in pieces], b"".join(pieces) == text[5000:], decompressor.unused_data)

show_error(zlib.decompress, b"not compressed")
show_error(zlib.decompress, zlib.compress(text)[:-5])
show_error(zlib.decompress, start)
show_error(zlib.compress, b"", 10)
show(zlib.compressobj, 1, zlib.DEFLATED, 1000)
show(zlib.compress, "text")

