"""Prints the public API, one item a line, from rustdoc's pages: `api.py NATIVE_DOCS WEB_DOCS`."""

import html
import re
import sys
from pathlib import Path

UNPROMISED = r"\b(Freeze|UnsafeUnpin|Unpin|UnwindSafe|RefUnwindSafe|StructuralPartialEq)\b"


def text(markup):
    markup = re.sub(r"<summary.*?</summary>", "", markup, flags=re.S)
    words = " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup.replace("<div", " <div").replace("</div>", " "))).split())
    return words.replace("( ", "(").replace(", )", ")")


def items(folder):
    for page in Path(folder).rglob("*.*.html"):
        owner = "::".join([*page.relative_to(folder).parts[:-1], page.name.split(".")[1]])
        markup = page.read_text().split('id="blanket-implementations"')[0]
        if not (declaration := re.search(r'item-decl"><code>(.*?)</code></pre>', markup, re.S)):
            continue
        # An enum's variants get lines of their own, so that adding one removes no line.
        declaration = text(declaration[1])
        yield f"{owner}: {declaration.split(' {')[0] if page.name.startswith(('enum', 'struct')) else declaration}"
        if "/* private fields */" not in declaration and page.name.startswith("struct"):
            yield from (f"{owner}: field {text(field)}" for field in re.findall(r'id="structfield\..*?<code>(.*?)</code>', markup, re.S))
        own, _, traits = markup.partition('id="trait-implementations"')
        own = re.sub(r'<h3 class="code-header">impl.*?</h3>', "", own, flags=re.S)
        headers = re.findall(r'<h[34] class="code-header">(.*?)</h[34]>', own, re.S)
        headers += re.findall(r'<h3 class="code-header">(.*?)</h3>', traits, re.S)
        yield from (f"{owner}: {line}" for line in map(text, headers) if not re.search(UNPROMISED + "|impl !", line))


native, web = (set(items(folder)) for folder in sys.argv[1:3])
print("\n".join(sorted(native) + sorted(f"web only: {line}" for line in web - native)))
