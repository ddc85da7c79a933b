//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// AND applies the mask of one feature of row i.
#define AND(i, Y) \
	MOVWLZX (2*i)(BX), AX; \
	MOVWLZX (DX)(AX*2), AX; \
	SHLQ    $5, AX; \
	VPAND   (R8)(AX*1), Y, Y

// func findEights(reachable []words, features []blockFeature, masks []words, codes []uint16, rows int)
TEXT ·findEights(SB), NOSPLIT, $0-104
	MOVQ reachable_base+0(FP), DI
	MOVQ reachable_len+8(FP), R11
	MOVQ masks_base+48(FP), R8
	MOVQ codes_base+72(FP), R9
	MOVQ rows+96(FP), R10
	JMP  test

eight:
	VPCMPEQD Y0, Y0, Y0
	VMOVDQA  Y0, Y1
	VMOVDQA  Y0, Y2
	VMOVDQA  Y0, Y3
	VMOVDQA  Y0, Y4
	VMOVDQA  Y0, Y5
	VMOVDQA  Y0, Y6
	VMOVDQA  Y0, Y7
	MOVQ     features_base+24(FP), SI
	MOVQ     features_len+32(FP), CX

feature:
	MOVQ  blockFeature_feature(SI), BX
	IMULQ R10, BX
	LEAQ  (R9)(BX*2), BX
	MOVQ  blockFeature_maskOf(SI), DX
	AND(0, Y0)
	AND(1, Y1)
	AND(2, Y2)
	AND(3, Y3)
	AND(4, Y4)
	AND(5, Y5)
	AND(6, Y6)
	AND(7, Y7)
	ADDQ  $blockFeature__size, SI
	DECQ  CX
	JNZ   feature

	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VMOVDQU Y4, 128(DI)
	VMOVDQU Y5, 160(DI)
	VMOVDQU Y6, 192(DI)
	VMOVDQU Y7, 224(DI)
	ADDQ    $256, DI
	ADDQ    $16, R9

test:
	SUBQ $8, R11
	JGE  eight
	VZEROUPPER
	RET

// func addLowest(sums *float64, step int, word *uint64, rows int, ours uint64, values *float64)
TEXT ·addLowest(SB), NOSPLIT, $0-48
	MOVQ sums+0(FP), DI
	MOVQ step+8(FP), R8
	MOVQ word+16(FP), SI
	MOVQ rows+24(FP), CX
	MOVQ ours+32(FP), DX
	MOVQ values+40(FP), BX
	NOTQ DX

row:
	ANDNQ  (SI), DX, AX
	TZCNTQ AX, AX
	MOVSD  (DI), X0
	ADDSD  (BX)(AX*8), X0
	MOVSD  X0, (DI)
	ADDQ   $32, SI
	LEAQ   (DI)(R8*8), DI
	DECQ   CX
	JNZ    row
	RET

// func applyWhole(reachable []words, uses []blockUse, places []uint16, masks []words)
TEXT ·applyWhole(SB), NOSPLIT, $0-96
	MOVQ reachable_base+0(FP), DI
	MOVQ uses_base+24(FP), SI
	MOVQ uses_len+32(FP), R9
	MOVQ places_base+48(FP), DX
	MOVQ masks_base+72(FP), R8
	XORL CX, CX

use:
	MOVWLZX (DX)(CX*2), AX
	ADDL    blockUse_firstMask(SI)(CX*8), AX
	MOVL    blockUse_block(SI)(CX*8), BX
	SHLQ    $5, AX
	SHLQ    $5, BX
	VMOVDQU (R8)(AX*1), Y0
	VPAND   (DI)(BX*1), Y0, Y0
	VMOVDQU Y0, (DI)(BX*1)
	INCQ    CX
	CMPQ    CX, R9
	JLT     use
	VZEROUPPER
	RET
