//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FETCH reads the cell of the feature that lies i past CX, and adds X0 to it.
#define FETCH(i, R, X) \
	MOVBLZX i(BX)(CX*1), R; \
	ADDL    (4*i)(SI)(CX*4), R; \
	ADDQ    R, R; \
	MOVOU   (DI)(R*8), X; \
	PADDQ   X0, X

// func countBytes(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums)
TEXT ·countBytes(SB), NOSPLIT, $0-128
	MOVQ h_base+0(FP), DI
	MOVQ starts_base+24(FP), SI
	MOVQ starts_len+32(FP), R8      // features
	MOVQ codes_base+48(FP), R9
	MOVQ rows_base+80(FP), R10
	MOVQ rows_len+88(FP), R11       // rows left
	MOVQ gradients_base+104(FP), R12
	MOVQ R8, R13
	ANDQ $-4, R13                   // features that come in fours

row:
	TESTQ R11, R11
	JZ    done
	CMPQ  R11, $40
	JLE   fetched

	// Ask for the bins and the gradient of the row 40 ahead.
	MOVLQSX    160(R10), AX
	MOVQ       AX, BX
	IMULQ      stride+72(FP), BX
	ADDQ       R9, BX
	PREFETCHT0 (BX)
	PREFETCHT0 -1(BX)(R8*1)
	SHLQ       $4, AX
	PREFETCHT0 (R12)(AX*1)

fetched:
	MOVLQSX (R10), AX
	MOVQ    AX, BX
	IMULQ   stride+72(FP), BX
	ADDQ    R9, BX           // the row's bins
	SHLQ    $4, AX
	MOVOU   (R12)(AX*1), X0  // its gradient
	XORL    CX, CX
	TESTQ   R13, R13
	JZ      rest

four:
	FETCH(0, AX, X1)
	FETCH(1, DX, X2)
	FETCH(2, R14, X3)
	FETCH(3, R15, X4)
	MOVOU X1, (DI)(AX*8)
	MOVOU X2, (DI)(DX*8)
	MOVOU X3, (DI)(R14*8)
	MOVOU X4, (DI)(R15*8)
	ADDQ  $4, CX
	CMPQ  CX, R13
	JLT   four

rest:
	CMPQ  CX, R8
	JGE   next
	FETCH(0, AX, X1)
	MOVOU X1, (DI)(AX*8)
	INCQ  CX
	JMP   rest

next:
	ADDQ $4, R10
	DECQ R11
	JMP  row

done:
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
