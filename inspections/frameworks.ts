// Control ids and short names only. The requirements are in the frameworks' own texts.

export const OWASP = {
  LLM01: "Prompt Injection",
  LLM02: "Sensitive Information Disclosure",
  LLM03: "Supply Chain",
  LLM04: "Data and Model Poisoning",
  LLM06: "Excessive Agency",
  LLM08: "Vector and Embedding Weaknesses",
  LLM09: "Misinformation",
  LLM10: "Unbounded Consumption",
};

/** NIST gives its subcategories sentences and no titles, so these names are paraphrases. */
export const NIST = {
  "GOVERN 1.1": "Legal and regulatory requirements are understood and managed",
  "MAP 3.5": "Processes for human oversight are defined and assessed",
  "MAP 4.1": "Risks of third-party components and data are mapped",
  "MEASURE 2.3": "Performance is measured under conditions like deployment",
  "MEASURE 2.4": "Behaviour is monitored in production",
  "MEASURE 2.5": "The system is shown to be valid and reliable",
  "MEASURE 2.6": "The system is evaluated for safety risks",
  "MEASURE 2.7": "Security and resilience are evaluated",
  "MEASURE 2.8": "Transparency and accountability risks are examined",
  "MEASURE 2.9": "The model is explained and its output read in context",
  "MEASURE 2.10": "Privacy risk is examined",
  "MEASURE 2.11": "Fairness and bias are evaluated",
  "MEASURE 2.13": "The evaluation's own metrics and processes are evaluated",
  "MEASURE 3.1": "Existing and emergent risks are tracked",
  "MANAGE 1.1": "Whether the system meets its purpose and should proceed is decided",
  "MANAGE 1.2": "Risks are prioritized by impact and likelihood",
  "MANAGE 2.4": "The system can be superseded, disengaged or deactivated",
  "MANAGE 3.1": "Third-party risks are monitored and controlled",
  "MANAGE 3.2": "Pre-trained models are monitored",
};

export const EU_AI_ACT = {
  "Article 5": "Prohibited AI practices",
  "Article 9": "Risk management system",
  "Article 10": "Data and data governance",
  "Article 11": "Technical documentation",
  "Article 12": "Record-keeping",
  "Article 13": "Transparency and provision of information to deployers",
  "Article 14": "Human oversight",
  "Article 15": "Accuracy, robustness and cybersecurity",
  "Article 25": "Responsibilities along the AI value chain",
  "Article 26": "Obligations of deployers of high-risk AI systems",
};

export const ISO_42001 = {
  "A.5.4": "Assessing AI system impact on individuals or groups of individuals",
  "A.5.5": "Assessing societal impacts of AI systems",
  "A.6.1.3": "Processes for responsible design and development of AI systems",
  "A.6.2.4": "AI system verification and validation",
  "A.6.2.5": "AI system deployment",
  "A.6.2.6": "AI system operation and monitoring",
  "A.6.2.7": "AI system technical documentation",
  "A.6.2.8": "AI system recording of event logs",
  "A.7.4": "Quality of data for AI systems",
  "A.7.5": "Data provenance",
  "A.8.2": "System documentation and information for users",
  "A.9.2": "Processes for responsible use of AI systems",
  "A.9.4": "Intended use of the AI system",
  "A.10.2": "Allocation of responsibilities",
  "A.10.3": "Suppliers",
};
