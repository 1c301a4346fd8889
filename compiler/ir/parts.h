// The names of a node's children. Each is a place, so a pass can replace the child that it names.
#ifndef COMPILER_IR_PARTS_H
#define COMPILER_IR_PARTS_H

// For walks over all children, and for the statements of a block and the fields of an aggregate.
#define CHILD(node, index) ((node)->children.items[index])

#define OPERAND(node) CHILD(node, 0) // of any expression that has one child
#define OBJECT(member) CHILD(member, 0)
#define POINTER(element) CHILD(element, 0) // also of a dereference
#define SUBSCRIPT(element) CHILD(element, 1)
#define LEFT(binary) CHILD(binary, 0) // also of a comma
#define RIGHT(binary) CHILD(binary, 1)
#define TARGET(assignment) CHILD(assignment, 0) // also of an update or a postfix
#define ASSIGNED(assignment) CHILD(assignment, 1)
#define ARGUMENT(call, index) CHILD(call, index)

#define CONDITION(node) CHILD(node, 0) // of an if, a select or a loop
#define THEN(branch) CHILD(branch, 1)
#define ELSE(branch) CHILD(branch, 2)
#define LOOP_STEP(loop) CHILD(loop, 1)
#define LOOP_BODY(loop) CHILD(loop, 2)
#define DO_BODY(loop) CHILD(loop, 0)
#define DO_CONDITION(loop) CHILD(loop, 1)
#define SELECTOR(choice) CHILD(choice, 0)
#define SWITCH_BODY(choice) CHILD(choice, 1)
#define CASE_VALUE(label) CHILD(label, 0)

#define INITIAL(declaration) CHILD(declaration, 0)
#define RETURNED(statement) CHILD(statement, 0)
#define ASSEMBLY_TEXT(assembly) CHILD(assembly, 0)
#define ASSEMBLY_CONSTRAINTS(assembly) CHILD(assembly, 1)

// A `for` that declares its counter is a block of two statements.
#define FOR_DECLARATION(block) CHILD(block, 0)
#define FOR_LOOP(block) CHILD(block, 1)

#endif
