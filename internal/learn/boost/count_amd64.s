//go:build !purego

#include "textflag.h"

// FETCH reads the cell of the feature that lies i past CX, and adds X0 to it.
#define FETCH(i, R, X) \
	MOVBLZX i(BX)(CX*1), R; \
	ADDL    (4*i)(SI)(CX*4), R; \
	ADDQ    R, R; \
	MOVOU   (DI)(R*8), X; \
	PADDQ   X0, X

// func countBytes(h histogram, starts []uint32, codes []uint8, rows []int32, gradients []sums)
TEXT ·countBytes(SB), NOSPLIT, $0-120
	MOVQ h_base+0(FP), DI
	MOVQ starts_base+24(FP), SI
	MOVQ starts_len+32(FP), R8      // features
	MOVQ codes_base+48(FP), R9
	MOVQ rows_base+72(FP), R10
	MOVQ rows_len+80(FP), R11       // rows left
	MOVQ gradients_base+96(FP), R12
	MOVQ R8, R13
	ANDQ $-4, R13                   // features that come in fours

row:
	TESTQ R11, R11
	JZ    done
	CMPQ  R11, $16
	JLE   fetched

	// Ask for the bins and the gradient of the row 16 ahead.
	MOVLQSX    64(R10), AX
	MOVQ       AX, BX
	IMULQ      R8, BX
	ADDQ       R9, BX
	PREFETCHT0 (BX)
	PREFETCHT0 -1(BX)(R8*1)
	SHLQ       $4, AX
	PREFETCHT0 (R12)(AX*1)

fetched:
	MOVLQSX (R10), AX
	MOVQ    AX, BX
	IMULQ   R8, BX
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
	ADDQ $4, CX
	CMPQ CX, R13
	JLT  four

rest:
	CMPQ CX, R8
	JGE  next
	FETCH(0, AX, X1)
	MOVOU X1, (DI)(AX*8)
	INCQ CX
	JMP  rest

next:
	ADDQ $4, R10
	DECQ R11
	JMP  row

done:
	RET

// BINS is the size of narrowBins.
#define BINS 2112

// func countWords(h []narrowBins, codes []uint8, rows []int32, words []uint64)
TEXT ·countWords(SB), NOSPLIT, $0-96
	MOVQ h_base+0(FP), DI
	MOVQ h_len+8(FP), R8        // features
	MOVQ codes_base+24(FP), R9
	MOVQ rows_base+48(FP), R10
	MOVQ rows_len+56(FP), R11   // rows left
	MOVQ words_base+72(FP), R12

row:
	TESTQ R11, R11
	JZ    done
	CMPQ  R11, $24
	JLE   fetched

	MOVLQSX    96(R10), AX
	PREFETCHT0 (R12)(AX*8)
	IMULQ      R8, AX
	ADDQ       R9, AX
	PREFETCHT0 (AX)
	PREFETCHT0 -1(AX)(R8*1)

fetched:
	MOVLQSX (R10), BX
	MOVQ    (R12)(BX*8), R13 // the row's word
	IMULQ   R8, BX
	ADDQ    R9, BX           // its next bin
	MOVQ    DI, SI           // the next feature's words
	MOVQ    R8, CX
	SUBQ    $4, CX           // the features left, less four
	JLT     rest

four:
	MOVBLZX (BX), AX
	MOVBLZX 1(BX), DX
	MOVBLZX 2(BX), R14
	MOVBLZX 3(BX), R15
	ADDQ    R13, (SI)(AX*8)
	ADDQ    R13, BINS(SI)(DX*8)
	ADDQ    R13, (2*BINS)(SI)(R14*8)
	ADDQ    R13, (3*BINS)(SI)(R15*8)
	ADDQ    $4, BX
	ADDQ    $(4*BINS), SI
	SUBQ    $4, CX
	JGE     four

rest:
	ADDQ $4, CX
	JZ   next

one:
	MOVBLZX (BX), AX
	ADDQ    R13, (SI)(AX*8)
	INCQ    BX
	ADDQ    $BINS, SI
	DECQ    CX
	JNZ     one

next:
	ADDQ $4, R10
	DECQ R11
	JMP  row

done:
	RET
