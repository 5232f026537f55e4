import html
import shlex
from urllib import parse

from checks import show

for line in ["a 'b c' \"d\\\"e\" f\\ g ''", "x # y", "'open", "end\\"]:
    show(shlex.split, line)
print(shlex.split("x # y", comments=True), shlex.split("a 'b c'", posix=False))
print(list(shlex.shlex("a&&b; ls -l|wc", punctuation_chars=True)), shlex.join(["", "it's", "a/b"]))

print(html.escape("<a b='c'>&\""), html.escape("'<", quote=False))
print(ascii(html.unescape("&lt;&eacute;&amp &#65;&#x42&#150;&#0;&hellip;&hellip &notit; &x; &#;")))

url = parse.urlparse("HTTPS://me:pw@Example.org:8080/a/b;p?x=1&y=#top")
print(url, url.hostname, url.port, url.username, url.password, url._replace(query="").geturl())
print(parse.urlsplit(b"//[::1]:80/p").hostname, parse.urldefrag("a#b"), parse.urlsplit("a@b:c"))
show(parse.urlsplit, "//[::1")
show(lambda: parse.urlsplit("//a:99999").port)
for relative in ["d", "../../../d", "/d/./e/..", "?z", "#f", "//other/x", "mailto:me", ""]:
    print(parse.urljoin("http://example.org/a/b/c?q", relative))
print(parse.quote("a b/\xe9~"), parse.quote_plus("a b/+"), ascii(parse.unquote("%C3%A9\xe9%ff%2")))
print(parse.urlencode({"a": [1, 2], "b": "x y"}, doseq=True), parse.urlencode([("a", [1])]))
print(parse.parse_qs("a=1&a=2&b=&c=x+y"), parse.parse_qsl("b=&&c", keep_blank_values=True))
