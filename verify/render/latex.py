"""A proof as LaTeX that needs only amsmath, amssymb and amsthm."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

from ..kernel.checker import Checked
from .boxes import DISPLAY, INLINE
from .document import (
    Assertion,
    Document,
    Mark,
    Math,
    Paragraph,
    Plain,
    Proof,
    Ref,
    Source,
    Spans,
    Tag,
    punctuated,
)
from .escape import latex_text
from .outline import outline
from .style import Style
from .symbols import typesetter

_RUN_IN = 36  # a wider conclusion is displayed
_NAME, _UNBROKEN = 4, 12  # braces keep a formula of a width between these on one line
_LONG_WORD = 16

# Only the counters and our own theorem environments outlast the group. The author's environments
# are used where they exist. \jaofit, \jaoshow and \jaofrac break a display that is too wide.
# \jaochain measures its links. It sets them as align would if that fits, and otherwise breaks them
# and moves a reason down.
_OPENING = r"""\par\begingroup\makeatletter
\@ifundefined{c@jaoH}{\newcounter{jaoH}}{}%
\newtheoremstyle{jaofact}{5pt plus 2pt minus 1pt}{1pt}{}{}{\bfseries}{.}{.5em}{}%
\newtheoremstyle{jao}{6pt plus 2pt minus 2pt}{1pt}{\itshape}{}{\bfseries}{.}{.5em}{}%
\@ifundefined{jaofact}{\theoremstyle{jaofact}\newtheorem{jaofact}{Fact}}{}\theoremstyle{jao}%
\@ifundefined{lemma}{\@ifundefined{lem}{\@endparpenalty90000
  \renewenvironment{proof}[1][\proofname]{\par\pushQED{\qed}\normalfont
    \noindent\textit{#1.}\hskip\labelsep\ignorespaces}%
    {\popQED\par\addvspace{6pt plus 2pt minus 2pt}}}{}}{}%
\def\jao@alias#1#2{\@ifundefined{#1}{\@ifundefined{#2}{}{%
  \expandafter\let\csname#1\expandafter\endcsname\csname#2\endcsname
  \expandafter\let\csname end#1\expandafter\endcsname\csname end#2\endcsname}}{}}%
\def\jao@kind#1#2#3{\@ifundefined{jao#1}{\@ifundefined{c@theorem}%
  {\newtheorem{jao#1}{#3}}{\newtheorem{jao#1}[theorem]{#3}}}{}%
  \jao@alias{#1}{#2}\jao@alias{#1}{jao#1}}%
\jao@kind{lemma}{lem}{Lemma}\jao@kind{proposition}{prop}{Proposition}%
\jao@kind{corollary}{cor}{Corollary}\jao@kind{theorem}{thm}{Theorem}%
\providecommand\jaocite[2]{#2}%
\def\jaohead#1{\par\addvspace{8pt plus 4pt minus 2pt}\noindent\textbf{#1.}\hskip.5em\ignorespaces}%
\def\jaoleadsin{\par\nobreak\vskip3pt\@nobreaktrue}%
\def\jaoitem#1{\par\noindent\hangindent\dimexpr#1em+1em\relax\hskip#1em\relax\ignorespaces}%
\def\jaomark#1#2{\refstepcounter{jao#1}\label{#2}\textup{(#1\arabic{jao#1})}~}%
\def\jaoref#1#2{\textup{(#1\ref{#2})}}%
\def\jaofrac#1#2{\sbox\z@{$\displaystyle\frac{#1}{#2}$}%
  \ifdim\wd\z@<\jao@room\relax\frac{#1}{#2}\else\Bigl(#1\Bigr)\cdot\Bigl(#2\Bigr)^{-1}\fi}%
\edef\jao@room{\the\dimexpr\linewidth-8em\relax}%
\def\jao@rows#1#2{\leftskip2em\rightskip0pt plus.6\hsize\parfillskip0pt plus1fil\relax
  \lineskiplimit2pt\lineskip3pt\relpenalty0\noindent\hskip-1em$\displaystyle#1$#2\@@par}%
\def\jaofit#1{\sbox\z@{$\displaystyle#1$}\ifdim\wd\z@<\dimexpr\linewidth-3em\relax#1\else
  \vcenter{\hsize\dimexpr\linewidth-4em\relax\@parboxrestore\jao@rows{#1}{}}\fi}%
\def\jao@show#1#2{\sbox\z@{$\displaystyle#1$}%
  \ifdim\wd\z@<\dimexpr\linewidth-\hangindent-3em\relax\[#1#2\]\else
  \par\nobreak\vskip\abovedisplayskip{\jao@rows{#1}{#2}}\vskip\belowdisplayskip
  \ifx\relax#2\noindent\fi\fi\ignorespaces}%
\def\jaoshow#1{\jao@show{#1}\relax}\def\jaoshowlast#1{\jao@show{#1}\qedhere}%
\def\jao@widen#1#2{\sbox\z@{#2}\ifdim\wd\z@>#1\relax\edef#1{\the\wd\z@}\fi}%
\def\jaochain#1#2{\par\nobreak\vskip\abovedisplayskip{\parindent\z@\parskip\z@\lineskiplimit3pt
  \lineskip4pt\relpenalty\z@\interlinepenalty\@M
  \def\jao@left{0pt}\let\jao@right\jao@left\let\jao@why\jao@left\let\jao@tag\jao@left
  \def\jaolink##1##2##3{\jao@widen\jao@right{$\displaystyle{}##1$}%
    \jao@widen\jao@why{\normalfont\footnotesize##2}\ifx\relax##3\relax\else\def\jao@tag{3em}\fi}#2%
  \jao@widen\jao@left{$\displaystyle#1$}\def\jao@first{\llap{$\displaystyle#1$}}%
  \def\jao@spare{\dimexpr\linewidth-\jao@left-\jao@right-\jao@why-\jao@tag-2em\relax}%
  \ifdim\jao@spare<\z@\ifdim\jao@left>.27\linewidth
    {\jao@rows{#1}{}}\nobreak\def\jao@left{1.5em}\let\jao@first\relax\fi\fi
  \let\jaolink\jao@free\ifdim\jao@spare<\z@\else\ifx\jao@first\relax\else
    \edef\jao@left{\the\dimexpr\jao@left+\jao@spare/2}\fi\let\jaolink\jao@column\fi
  #2}\vskip\belowdisplayskip\@doendpe\ignorespaces}%
\def\jao@column#1#2#3{\noindent\hb@xt@\linewidth{\hskip\jao@left\jao@first
  \hb@xt@\jao@right{$\displaystyle{}#1$\hss}\hskip1.5em{\normalfont\footnotesize#2}\hss#3}%
  \@@par\penalty1500\let\jao@first\relax}%
\def\jao@free#1#2#3{{\leftskip\dimexpr\jao@left+2em\relax\rightskip0pt plus.6\hsize\parfillskip\z@
  \noindent\hskip-2em\jao@first$\displaystyle{}#1$\nobreak\hfill\penalty0\hskip1em\null
  \nobreak\hfill\sbox\tw@{\normalfont\footnotesize#2\ifx\relax#3\relax\else\qquad\normalsize#3\fi}%
  \ifdim\wd\tw@<\dimexpr\linewidth-\leftskip\relax\box\tw@
  \else\hbox to\dimexpr\linewidth-\leftskip\relax{\hss
    \parbox[t]{\dimexpr\linewidth-2em\relax}{\raggedleft\unhcopy\tw@}}\fi\@@par}%
  \penalty1500\let\jao@first\relax}%
\def\jaonumber#1{\refstepcounter{equation}\label{#1}\textup{(\theequation)}}%
\def\jaoqed{{\def\qed{\enspace\qedsymbol}\qedhere}}%
\makeatother
\tolerance9999 \emergencystretch.3\linewidth \lineskiplimit.5pt \lineskip1.2pt
\abovedisplayskip3pt plus 2pt minus 1pt \belowdisplayskip\abovedisplayskip
\abovedisplayshortskip0pt plus 2pt \belowdisplayshortskip\abovedisplayskip
"""
_DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\begin{document}
%s\end{document}
"""


def render(checked: Checked, style: Style) -> str:
    text = fragment([outline(checked, style)], style)
    return _DOCUMENT % text if style.standalone else text


def fragment(documents: Sequence[Document], style: Style) -> str:
    assertions = {tag: part for each in documents for tag, part in each.assertions().items()}
    body = "".join(_Body(each, style, assertions).text() for each in documents)
    return f"{_OPENING}{body}\\par\\endgroup\n"


def _new_paragraph(depth: int) -> str:
    return rf"\jaoitem{{{min(depth, 8)}}}" if depth else "\n"


@lru_cache(maxsize=4096)
def _prose(text: str) -> str:
    """Escaped, with its spaces kept, and with places to break a very long word."""

    def escaped(word: re.Match[str]) -> str:
        pieces = re.findall(f".{{1,{_LONG_WORD}}}", word[0]) if len(word[0]) > 26 else [word[0]]
        return r"\allowbreak{}".join(map(latex_text, pieces))

    return re.sub(r"\S+", escaped, text)


class _Body:
    def __init__(
        self, document: Document, style: Style, assertions: Mapping[Tag, Assertion]
    ) -> None:
        self.document, self.assertions = document, assertions
        self.typesetter = typesetter(document, style, paged=True)

    def text(self) -> str:
        pieces = []
        for part, after in zip_longest(self.document.parts, self.document.parts[1:]):
            match part:
                case Paragraph(spans=spans, heading=heading):
                    head = (
                        rf"\jaohead{{{heading}}}"
                        if heading
                        else r"\par\addvspace{6pt minus 2pt}\noindent"
                    )
                    end = r"\jaoleadsin" if isinstance(after, Assertion) else r"\par\penalty300"
                    pieces.append(f"{head}\n{self._spans(spans)}{end}\n")
                case Assertion():
                    pieces.append(self._assertion(part))
                case Proof():
                    pieces.append(self._proof(part))
        return "\n".join(pieces) + "\n"

    def _assertion(self, part: Assertion) -> str:
        kind = "jaofact" if part.kind == "fact" else part.kind
        head = rf"\begin{{{kind}}}" + (f"[{{{self._spans(part.title)}}}]" if part.title else "")
        head += "".join(rf"\label{{jao:{tag.key}}}" for tag in (part.tag, *part.folded))
        if isinstance(part.spans[0], Math):  # or the heading would wait for the display
            head += r"\leavevmode"
        return f"{head}\n{self._spans(part.spans)}\n\\end{{{kind}}}"

    def _proof(self, proof: Proof) -> str:
        head = r"\begin{proof}"
        if proof.apart:
            head = rf"\par\addvspace{{6pt}}{head}[Proof of {self._ref(proof.of)}]"
        body = "\n".join(
            (_new_paragraph(each.depth) if position else "") + self._spans(each.spans)
            for position, each in enumerate(proof.paragraphs)
        )
        body = re.sub(r"\\jaoshow(?=\{.*\}\Z)", r"\\jaoshowlast", body)
        body = re.sub(r"(?=\}%\n\}\Z)", r"\\jaoqed", body)
        return f"{head}\n{body}\n\\end{{proof}}\n"

    def _ref(self, tag: Tag) -> str:
        if tag.series == "statement":
            return rf"{self.assertions[tag].kind.title()}~\ref{{jao:{tag.key}}}"
        command = r"\eqref" if tag.series == "equation" else rf"\jaoref{{{tag.series}}}"
        return f"{command}{{jao:{tag.key}}}"

    def _spans(self, spans: Spans) -> str:
        pieces = []
        for span, mark in punctuated(spans):
            match span:
                case str():
                    pieces.append(_prose(span).replace(". ", ".\n"))
                case Math():
                    pieces.append(
                        self._chain(span, mark) if span.reasons else self._math(span, mark)
                    )
                case Mark(tag=tag):
                    pieces.append(rf"\jaomark{{{tag.series}}}{{jao:{tag.key}}}")
                case Ref(tag=tag, is_bare=is_bare):
                    pieces.append(rf"\ref{{jao:{tag.key}}}" if is_bare else self._ref(tag))
                case Plain(text=text):
                    pieces.append(_prose(" ".join(text.split())))
                case Source(key=key, text=text):
                    pieces.append(rf"\jaocite{{{key}}}{{{_prose(text)}}}")
        # A blank line would end the paragraph.
        return re.sub(r"[ ~]*\n\s*", "\n", "".join(pieces)).strip()

    def _math(self, span: Math, mark: str) -> str:
        inline = self.typesetter.math(span, INLINE)
        if not (span.number or span.displayed or (span.stated and inline.width > _RUN_IN)):
            latex = f"{{{inline.latex}}}" if _NAME < inline.width <= _UNBROKEN else inline.latex
            return f"${latex}${mark}" + ("\n" if mark in (".", ";") else "")
        latex = self.typesetter.math(span, DISPLAY).latex + mark
        if not span.number:
            return f"\n\\jaoshow{{{latex}}}\n"
        label = rf"\label{{jao:{span.number.key}}}"
        return f"\n\\begin{{equation}}{label}\n\\jaofit{{{latex}}}\n\\end{{equation}}\n"

    def _chain(self, span: Math, mark: str) -> str:
        first, *links = self.typesetter.rows(span)
        links[-1] += mark
        reasons = [self._spans(each).replace("\n", " ") for each in span.reasons]
        tags = [""] * len(links)
        tags[-1] = rf"\jaonumber{{jao:{span.number.key}}}" if span.number else ""
        rows = [
            r"\jaolink{" + "}{".join(row) + "}%" for row in zip(links, reasons, tags, strict=True)
        ]
        return "\n".join(["", rf"\jaochain{{{first}}}{{%", *rows, "}", ""])
