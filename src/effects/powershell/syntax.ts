// The part of a tree-sitter node that the PowerShell walker reads.
export interface PowerShellNode {
  type: string;
  text: string;
  children: PowerShellNode[];
}
