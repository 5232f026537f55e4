#!/usr/bin/env python3
"""Seeded random programs of inline assembler. `assembler_programs.py OPTIONS SEED` prints one.

The instructions are listed here with the operands for which mpy-cross writes right code.
"""

import random
import re
import sys


def numbered(stem, first, last):
    return [f"{stem}{number}" for number in range(first, last + 1)]


CONDITIONS = ["eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
RV32_NAMES = ["zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", *numbered("a", 0, 7)]
RV32_NAMES += numbered("s", 2, 11) + numbered("t", 3, 6)


def rv32(*numbers):
    return [name for number in numbers for name in (RV32_NAMES[number], f"x{number}")]


# What <name> may be in a pattern. <A..B> and <A..B/STEP> are integers, and @ is a label.
CHOICES = {
    "low": numbered("r", 0, 7),
    "any": [*numbered("r", 0, 15), "sl", "fp", "sp", "lr", "pc"],
    "plain": [*numbered("r", 0, 12), "r14"],
    "below_sp": [*numbered("r", 0, 12), "sl", "fp"],
    "high": numbered("r", 8, 12),
    "s": [*numbered("s", 0, 31), "s007"],
    "cc": CONDITIONS,
    "a": numbered("a", 0, 15),
    "x": rv32(*range(32)),
    "not_0": rv32(*range(1, 32)),
    "not_0_sp": rv32(1, *range(3, 32)),
    "common": rv32(*range(8, 16)),
    "common_4": rv32(*range(8, 12)),
    "saved": ["{ra}", "{x1, x8}", "{ra, s0 - s11}", "{x1, x8-x18}"]
    + [f"{{ra, s0-{last}}}" for last in numbered("s", 1, 9)],
    "sign": ["", "+", "-"],
}
WORD = "<-2147483648..4294967295>"

THUMB = {
    "nop wfi": "",
    "cpsid cpsie": "i | 0",
    "mov": "<any>, <any>",
    "mov cmp add sub": "<low>, <0..255>",
    "and_ eor lsl lsr asr adc sbc ror tst neg cmp cmn orr mul bic mvn": "<low>, <low>",
    "lsl": "<low>, <low>, <0..31>",
    "lsr asr": "<low>, <low>, <1..31>",
    "add sub": "<low>, <low>, <low> | <low>, <low>, <0..7>",
    "ldr str": "<low>, [<low>, <0..124/4>]",
    "ldrh strh": "<low>, [<low>, <0..62/2>]",
    "ldrb strb": "<low>, [<low>, <0..31>]",
    "push": "{<low>} | {<low>, lr, <low>,} | {lr}",
    "pop": "{<low>, <low>, <low>} | {pc, <low>}",
    "bx": "<any>",
    "b bl " + " ".join(f"b{each} b{each}_n" for each in CONDITIONS): "@",
}
THUMB2 = {
    "push": "{<high>, <low>} | {<high>, <below_sp>, lr}",
    "pop": "{<high>, <low>} | {<high>, pc} | {<low>, lr}",
    " ".join(f"b{each}_w" for each in CONDITIONS): "@",
    "movw movt": "<plain>, <0..65535>",
    "movwt": f"<plain>, {WORD}",
    "clz rbit": "<plain>, <plain>",
    "sdiv udiv": "<plain>, <plain>, <plain>",
    "ldrex": "<plain>, [<plain>, <0..252/4>] | <plain>, [sp, 0]",
    "strex": "<high>, <low>, [<low>, <0..252/4>] | <low>, <high>, [lr, 4]",
    "mrs": "<below_sp>, IPSR | <below_sp>, BASEPRI",
    "it itt ite ittt itte itet itee itttt ittte ittet ittee itett itete iteet iteee": "<cc>",
}
FPU = {
    "vadd vsub vmul vdiv": "<s>, <s>, <s>",
    "vcmp vsqrt vneg vcvt_f32_s32 vcvt_s32_f32": "<s>, <s>",
    "vldr vstr": "<s>, [<low>, <0..1020/4>]",
    "vmov": "<plain>, <s> | <s>, <plain> | <s>, lr",
    "vmrs": "<plain>, FPSCR | APSR_nzcv, FPSCR",
}
XTENSA = {
    "nop nop_n ret ret_n": "",
    "add addx2 addx4 addx8 add_n mull src sub subx2 subx4 subx8 and_ or_ xor": "<a>, <a>, <a>",
    "neg abs_ srl sra sll mov mov_n nsa nsau": "<a>, <a>",
    "ssr ssl ssa8l ssa8b jx callx0": "<a>",
    "ssai": "<0..31>",
    "slli": "<a>, <a>, <1..31>",
    "srai": "<a>, <a>, <0..31>",
    "srli": "<a>, <a>, <0..15>",
    "movi": f"<a>, {WORD}",
    "movi_n": "<a>, <-32..95>",
    "addi": "<a>, <a>, <-128..127>",
    "addmi": "<a>, <a>, <-32768..32512/256>",
    "addi_n": "<a>, <a>, <1..15>",
    "l8ui s8i": "<a>, <a>, <0..255>",
    "l16ui l16si s16i": "<a>, <a>, <0..510/2>",
    "l32i s32i": "<a>, <a>, <0..1020/4>",
    "l32i_n s32i_n": "<a>, <a>, <0..60/4>",
    "j": "@",
    "bbci bbsi": "<a>, <0..31>, @",
    "beqz beqz_n bnez bnez_n bltz bgez": "<a>, @",
    "bnone beq blt bltu ball bbc bany bne bge bgeu bnall bbs": "<a>, <a>, @",
}
RV32 = {
    "ecall ebreak c_nop c_ebreak": "",
    "add sll slt sltu xor srl or_ and_ sub sra": "<x>, <x>, <x>",
    "mul mulh mulhsu mulhu div divu rem remu": "<x>, <x>, <x>",
    "addi slti sltiu xori ori andi jalr": "<x>, <x>, <-2048..2047>",
    "slli srli srai": "<x>, <x>, <0..31>",
    "lui auipc": "<x>, <-524288..1048575>",
    "lb lh lw lbu lhu sb sh sw": "<x>, (<-2048..2047>)(<x>) | <x>, <sign><0..2047>(<x>)",
    "lw sw": "<x>, <0..2047>[<x>] | <x>, (<0..2047>).<x>",
    "csrrw csrrs csrrc": "<x>, <x>, <0..4095>",
    "csrrwi csrrsi csrrci": "<x>, <0..4095>, <0..31>",
    "beq bne blt bge bltu bgeu": "<x>, <x>, @",
    "jal la": "<x>, @",
    "li": f"<not_0_sp>, {WORD} | <not_0>, <-2048..2047> | <not_0_sp>, <-70000..70000>",
    "c_mv c_add mv": "<not_0>, <not_0>",
    "c_jr c_jalr": "<not_0>",
    "c_li": "<not_0>, <-32..31>",
    "c_addi": "<not_0>, <-32..-1> | <not_0>, <1..31>",
    "c_lui": "<not_0_sp>, <1..31>",
    "c_slli": "<not_0>, <1..31>",
    "c_srli c_srai": "<common>, <1..31>",
    "c_andi": "<common>, <-32..31>",
    "c_sub c_xor c_or c_and": "<common_4>, <common_4>",
    "c_addi4spn": "<common>, <4..1020/4>",
    "c_lw c_sw": "<common>, <0..60/4>(<common>)",
    "c_lwsp": "<not_0>, <0..124/4>",
    "c_swsp": "<x>, <0..124/4>",
    "c_beqz c_bnez": "<common>, @",
    "c_j c_jal": "@",
}
ZBA = {"sh1add sh2add sh3add": "<x>, <x>, <x>"}
ZCMP = {
    "cm_push cm_pop cm_popret cm_popretz": "<saved>, 0",
    "cm_mvsa01 cm_mva01s": "s0, s7 | s1, x18 | s6, s3 | x21, s4 | s2, x8",
}

TARGETS = {
    "-march=armv6": [THUMB],
    "-march=armv6m": [THUMB],
    "-march=armv7m": [THUMB, THUMB2],
    "-march=armv7em": [THUMB, THUMB2],
    "-march=armv7emsp": [THUMB, THUMB2, FPU],
    "-march=armv7emdp": [THUMB, THUMB2, FPU],
    "-march=xtensa": [XTENSA],
    "-march=xtensawin": [XTENSA],
    "-march=rv32imc": [RV32],
    "-march=rv32imc -march-flags=zba": [RV32, ZBA],
    "-march=rv32imc -march-flags=zcmp": [RV32, ZCMP],
    "-march=rv32imc -march-flags=zba,zcmp": [RV32, ZBA, ZCMP],
}


def patterns(tables):
    """Every way to write an instruction, such as `mov(<low>, <0..255>)`."""
    return [
        f"{mnemonic}({operands})"
        for table in tables
        for mnemonics, forms in table.items()
        for mnemonic in mnemonics.split()
        for operands in forms.split(" | ")
    ]


def range_of(field):
    least, most, step = re.fullmatch(r"(-?\d+)\.\.(-?\d+)/?(\d*)", field).groups()
    return range(int(least), int(most) + 1, int(step or 1))


def filled(pattern, rng):
    def operand(match):
        if match[1] in CHOICES:
            return rng.choice(CHOICES[match[1]])
        values = range_of(match[1])
        value = rng.choice([values[0], values[-1], rng.choice(values), rng.choice(values)])
        return rng.choice([str, hex])(value)

    return re.sub(r"<([^<>]+)>", operand, pattern)


def function(statements, heading="def f():", decorator="asm_thumb"):
    return f"@micropython.{decorator}\n{heading}\n" + "".join(f" {each}\n" for each in statements)


class Generator:
    def __init__(self, target, seed):
        self.rng = random.Random(f"{target} {seed}")
        self.is_xtensa = XTENSA in TARGETS[target]
        self.registers = (
            numbered("a", 2, 5) if self.is_xtensa else numbered("ra"["rv32" in target], 0, 3)
        )
        # Each program has every pattern once, in an order of its own.
        self.waiting = patterns(TARGETS[target])
        self.rng.shuffle(self.waiting)

    def directive(self):
        size = self.rng.choice([1, 2, 4, 8])
        values = [self.rng.randrange(-(1 << 8 * size - 1), 1 << 8 * size) for _ in range(2)]
        return self.rng.choice(
            [
                f"data({size}, {values[0]}, {values[1]})",
                f"align({self.rng.choice([1, 2, 4, 8])})",
                "data(2, _FOLDED * 3 + SHARED)",
                "pass",
                "'a docstring'",
            ]
        )

    def body(self):
        """It stays short enough for any branch."""
        labels = ["again", "r0", "done"]
        lines = [self.directive() for _ in range(self.rng.randrange(3))]
        for pattern in self.waiting[:10]:
            lines.append(filled(pattern, self.rng).replace("@", self.rng.choice(labels)))
        del self.waiting[:10]
        lines += [f"label({name})" for name in labels]
        self.rng.shuffle(lines)
        # mpy-cross aborts on an Xtensa branch forward that is near the first label.
        return ["label(first)", "data(2100, 0)", "label(near)", *lines] if self.is_xtensa else lines

    def definition(self):
        rng = self.rng
        parameters = ", ".join(self.registers[: rng.randrange(5)])
        result = rng.choice(["", "", " -> object", " -> bool", " -> int", " -> uint"])
        heading = f"{rng.choice(['', '', 'async '])}def f{len(self.waiting)}({parameters}){result}:"
        text = function(self.body(), heading, rng.choice(["asm_thumb", "asm_xtensa", "asm_rv32"]))
        outer = rng.choice(
            ["if x:", "class C:", "def g(x):", "@micropython.native\ndef g():", "while x:"]
        )
        lines = (rng.choice(["", "@staticmethod\n", "@micropython.viper\n"]) + text).splitlines()
        return outer + "\n" + "".join(f" {line}\n" for line in lines)

    def program(self):
        text = "_FOLDED = const(7)\nSHARED = const(1 << 9)\n"
        # On RV32, mpy-cross reads a stray value if the most labels in a unit is a multiple of 4.
        text += function(f"label(x{number})" for number in range(201))
        while self.waiting:
            text += self.definition()
        return text


def program(target, seed):
    return Generator(target, seed).program()


if __name__ == "__main__":
    print(program(sys.argv[1], int(sys.argv[2])), end="")
