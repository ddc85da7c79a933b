//go:build !purego

#include "textflag.h"

// BRANCH shifts the branch of row i into AX.
#define BRANCH(i) \
	MOVL    (4*i)(SI), DX; \
	MOVBLZX (BX)(DX*1), DX; \
	ADDL    AX, AX; \
	ADDL    (R11)(DX*4), AX

// PACK writes the rows of Y0 that are in the set AX to an address, and moves that past them.
#define PACK(to) \
	VPMOVZXBD (R9)(AX*8), Y1; \
	VPERMD    Y0, Y1, Y1; \
	VMOVDQU   Y1, (to); \
	POPCNTL   AX, DX; \
	LEAQ      (to)(DX*4), to

// func siftEights(codes []uint8, branches []uint32, rows, spare []int32, packings *[256][8]uint8) (behind int)
TEXT ·siftEights(SB), NOSPLIT, $0-112
	MOVQ codes_base+0(FP), BX
	MOVQ branches_base+24(FP), R11
	MOVQ rows_base+48(FP), SI
	MOVQ rows_len+56(FP), CX
	MOVQ packings+96(FP), R9
	MOVQ SI, DI                    // where the next row in front goes
	MOVQ spare_base+72(FP), R8     // and the next behind
	JMP  test

eight:
	XORL    AX, AX
	BRANCH(7)
	BRANCH(6)
	BRANCH(5)
	BRANCH(4)
	BRANCH(3)
	BRANCH(2)
	BRANCH(1)
	BRANCH(0)
	VMOVDQU (SI), Y0
	PACK(R8)
	XORL    $255, AX
	PACK(DI)
	ADDQ    $32, SI

test:
	SUBQ $8, CX
	JGE  eight
	SUBQ spare_base+72(FP), R8
	SHRQ $2, R8
	MOVQ R8, behind+104(FP)
	VZEROUPPER
	RET
