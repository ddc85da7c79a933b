//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// PREPARE puts the gradient of row i in X, and on the stack the offset of each of its bins' cells from the feature's first.
// It also asks for the bins and the gradient of the row that is R13 bytes further down the list.
#define PREPARE(i, X) \
	MOVL       (4*i)(R10)(R13*1), AX; \
	MOVQ       AX, BX; \
	IMULQ      R14, BX; \
	PREFETCHT0 (R9)(BX*1); \
	ADDQ       R15, BX; \
	PREFETCHT0 15(R9)(BX*1); \
	ADDQ       AX, AX; \
	PREFETCHT0 (R12)(AX*8); \
	MOVL       (4*i)(R10), AX; \
	MOVQ       AX, BX; \
	IMULQ      R14, BX; \
	CMPQ       BX, DX; \
	JGT        done; \
	ADDQ       R9, BX; \
	ADDQ       AX, AX; \
	VMOVDQU    (R12)(AX*8), X; \
	VPMOVZXBW  (BX), Y8; \
	VPMOVZXBW  (BX)(R15*1), Y9; \
	VPSLLW     $4, Y8, Y8; \
	VPSLLW     $4, Y9, Y9; \
	VMOVDQU    Y8, (64*i)(SP); \
	VMOVDQU    Y9, (64*i)(SP)(R15*2)

// COUNT adds X to the cell of row i and feature CX, whose first cell is at BX.
#define COUNT(i, X) \
	MOVWLZX (64*i)(SP)(CX*2), AX; \
	VPADDQ  (BX)(AX*1), X, X8; \
	VMOVDQU X8, (BX)(AX*1)

// func countEights(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums) (left int)
TEXT ·countEights(SB), NOSPLIT, $512-136
	MOVQ    h_base+0(FP), DI
	MOVQ    starts_base+24(FP), SI
	MOVQ    starts_len+32(FP), R8      // features
	MOVQ    codes_base+48(FP), R9
	MOVQ    stride+72(FP), R14
	MOVQ    rows_base+80(FP), R10
	MOVQ    rows_len+88(FP), R11       // rows left
	MOVQ    gradients_base+104(FP), R12
	XORL    AX, AX
	MOVQ    R8, R15
	SUBQ    $16, R15
	CMOVQLT AX, R15                    // where a row's last 16 bins start; they may overlap its first 16
	MOVQ    codes_len+56(FP), DX
	SUBQ    $16, DX                    // the last place from which 16 can be read
	MOVQ    $(4*40), R13
	JMP     test

eight:
	PREPARE(0, X0)
	PREPARE(1, X1)
	PREPARE(2, X2)
	PREPARE(3, X3)
	PREPARE(4, X4)
	PREPARE(5, X5)
	PREPARE(6, X6)
	PREPARE(7, X7)
	XORL CX, CX

feature:
	MOVL (SI)(CX*4), BX
	SHLQ $4, BX
	ADDQ DI, BX
	COUNT(0, X0)
	COUNT(1, X1)
	COUNT(2, X2)
	COUNT(3, X3)
	COUNT(4, X4)
	COUNT(5, X5)
	COUNT(6, X6)
	COUNT(7, X7)
	INCQ CX
	CMPQ CX, R8
	JLT  feature
	ADDQ $32, R10
	SUBQ $8, R11

test:
	CMPQ R11, $(40+8)
	JGE  eight
	XORL R13, R13     // as no row is that far ahead
	CMPQ R11, $8
	JGE  eight

done:
	MOVQ R11, left+128(FP)
	VZEROUPPER
	RET

// func subtractFours(from, other histogram)
TEXT ·subtractFours(SB), NOSPLIT, $0-48
	MOVQ from_base+0(FP), DI
	MOVQ from_len+8(FP), CX
	MOVQ other_base+24(FP), SI
	JMP  test

four:
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VPSUBQ  (SI), Y0, Y0
	VPSUBQ  32(SI), Y1, Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	ADDQ    $64, DI
	ADDQ    $64, SI

test:
	SUBQ $4, CX
	JGE  four
	VZEROUPPER
	RET

// FLOAT converts integers of up to 51 bits, which AVX2 cannot do itself. Adding them to
// the bits of 1.5 × 2⁵², which is in Y15, adds them to its value.
#define FLOAT(Y) \
	VPADDQ Y15, Y, Y; \
	VSUBPD Y15, Y, Y

// func scanFours(s *scan, bins []sums)
TEXT ·scanFours(SB), NOSPLIT, $0-32
	MOVQ         s+0(FP), DI
	MOVQ         bins_base+8(FP), SI
	MOVQ         bins_len+16(FP), CX
	VMOVDQU      scan_first(DI), X0
	MOVQ         $0x4338000000000000, AX
	VMOVQ        AX, X15
	VPBROADCASTQ X15, Y15
	VPBROADCASTQ scan_unitBits(DI), Y14
	VPBROADCASTQ scan_unitMask(DI), Y13
	VPBROADCASTQ scan_tooFew(DI), Y12
	VPBROADCASTQ scan_tooMany(DI), Y11
	VBROADCASTSD scan_gradient(DI), Y10
	VBROADCASTSD scan_hessian(DI), Y9
	VBROADCASTSD scan_l2(DI), Y8
	VBROADCASTSD scan_most(DI), Y7
	JMP          test

four:
	// The sums up to each of four bins: the gradients in Y1, and the rest in Y2.
	VPADDQ      (SI), X0, X3
	VPADDQ      16(SI), X3, X4
	VPADDQ      32(SI), X4, X5
	VPADDQ      48(SI), X5, X0
	VINSERTI128 $1, X5, Y3, Y3
	VINSERTI128 $1, X0, Y4, Y4
	VPUNPCKLQDQ Y4, Y3, Y1
	VPUNPCKHQDQ Y4, Y3, Y2

	// Y6 marks the cuts that leave both branches enough rows.
	VPAND    Y13, Y2, Y3
	VPCMPGTQ Y12, Y3, Y6
	VPCMPGTQ Y3, Y11, Y3
	VPAND    Y3, Y6, Y6

	// Y1 and Y2 become the first branch's derivatives, Y3 and Y4 the second's.
	VPSRLVQ Y14, Y2, Y2
	FLOAT(Y1)
	FLOAT(Y2)
	VSUBPD  Y1, Y10, Y3
	VSUBPD  Y2, Y9, Y4
	VADDPD  Y8, Y2, Y2
	VADDPD  Y8, Y4, Y4

	VMULPD Y1, Y1, Y1
	VMULPD Y3, Y3, Y3
	VMULPD Y4, Y1, Y1
	VMULPD Y2, Y3, Y3
	VADDPD Y3, Y1, Y1
	VMULPD Y4, Y2, Y2
	VDIVPD Y2, Y1, Y1
	VANDPD Y6, Y1, Y1
	VMAXPD Y1, Y7, Y7
	ADDQ   $64, SI

test:
	SUBQ $4, CX
	JGE  four

	VMOVDQU      X0, scan_first(DI)
	VEXTRACTF128 $1, Y7, X1
	VMAXPD       X1, X7, X7
	VUNPCKHPD    X7, X7, X1
	VMAXSD       X1, X7, X7
	VMOVSD       X7, scan_most(DI)
	VZEROUPPER
	RET
