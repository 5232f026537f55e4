class Device:
    @micropython.asm_rv32
    def total(a0, x11) -> object:
        cm_push({ra, s0-s2}, -16)
        li(t0, 0x12345)
        la(t1, done)
        label(again)
        lw(t2, -4(a0))
        c_sw(a2, 8[a0])
        sh1add(a0, a0, t2)
        mv(a1, zero)
        c_bnez(a1, again)
        jal(ra, done)
        cm_mva01s(s0, s1)
        label(done)
        cm_pop({ra}, 0)
